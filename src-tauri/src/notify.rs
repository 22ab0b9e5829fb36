//! The desktop's notifications. Where there is no such service, nothing shows and nothing breaks.

use std::error::Error;

use notify_rust::Notification;
use tauri::{AppHandle, async_runtime};

use crate::{notice::Notice, window::APP_NAME};

#[cfg(not(target_os = "linux"))]
const IDENTIFIER: &str = "app.agents-city.hall";

type Posted = Result<(), Box<dyn Error + Send + Sync>>;

#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only Linux tells of a click"))]
pub struct Notifier {
    app: AppHandle,
    /// The last notification's id, and the wait for a click on it. The next one replaces both.
    last: Option<(u32, async_runtime::JoinHandle<()>)>,
}

impl Notifier {
    pub fn new(app: AppHandle) -> Self {
        // Without this, macOS asks the owner which app the notification is from.
        #[cfg(target_os = "macos")]
        notify_rust::set_application(IDENTIFIER).ok();
        Self { app, last: None }
    }

    #[cfg(target_os = "linux")]
    pub async fn post(&mut self, Notice { title, body, place }: Notice) -> Posted {
        use notify_rust::NotificationResponse;

        // A body is read as markup, and a name may look like it.
        let body = body.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let mut notification = Notification::new();
        notification.appname(APP_NAME).summary(&title).body(&body).action("default", "Open");
        if let Some((id, _)) = self.last {
            notification.id(id);
        }
        let shown = notification.show_async().await?;
        let (id, app) = (shown.id(), self.app.clone());
        let click = async_runtime::spawn(async move {
            let open = |response: &NotificationResponse| {
                if matches!(response, NotificationResponse::Default) {
                    crate::window::show_soon(&app, place);
                }
            };
            shown.wait_for_action_async(open).await;
        });
        if let Some((_, earlier)) = self.last.replace((id, click)) {
            earlier.abort();
        }
        Ok(())
    }

    #[cfg(not(target_os = "linux"))]
    pub async fn post(&mut self, Notice { title, body, place: _place }: Notice) -> Posted {
        let show = move || {
            let mut notification = Notification::new();
            notification.appname(APP_NAME).summary(&title).body(&body);
            // Without the id that the installer gave its shortcut, it would come from PowerShell.
            #[cfg(windows)]
            notification.app_id(IDENTIFIER);
            notification.show().map(drop).map_err(|cause| cause.to_string())
        };
        Ok(async_runtime::spawn_blocking(show).await??)
    }
}
