//! The files that come with the owner's messages. An agent has them as one more read mount.

use base64::{Engine, prelude::BASE64_STANDARD};
use city_protocol::{
    agent::MountKind,
    conversation::{Attachment, AttachmentId, MAX_ATTACHMENTS, StagedAttachment, UploadAttachment},
};
use city_store::Attachments;

use super::prelude::*;

const MOUNT: &str = "attached";

pub fn upload(attachments: &Attachments, piece: UploadAttachment) -> Result<StagedAttachment> {
    let bytes = BASE64_STANDARD.decode(&piece.base64).map_err(|cause| {
        let message = format!("`base64` was refused: {cause}");
        Error::new(Code::InvalidInput, message, "Correct that field and send it again.")
    })?;
    attachments.write(piece.id, &piece.name, piece.offset, &bytes)
}

/// There is none until the agent has been sent a file. A mount of its own keeps its name.
pub fn mount(attachments: &Attachments, agent: &Agent) -> Option<Mount> {
    let (target, own) = (attachments.folder(&agent.slug)?, &agent.mounts);
    let numbered = (2..=own.len() + 1).map(|n| format!("{MOUNT}-{n}"));
    let mut names = [MOUNT.to_owned()].into_iter().chain(numbered);
    let name = names.find(|name| own.iter().all(|it| it.name.as_str() != name))?.parse().ok()?;
    Some(Mount { name, target, access: Access::Read, kind: MountKind::Folder, missing: false })
}

/// Moves none of the staged files unless all are there.
pub fn attach(
    attachments: &Attachments,
    agent: &Agent,
    conversation: &ConversationId,
    ids: &[AttachmentId],
) -> Result<Vec<Attachment>> {
    if ids.len() > MAX_ATTACHMENTS {
        let message = format!("A message can have at most {MAX_ATTACHMENTS} files.");
        let hint = "Send the rest with another message, or give the agent their folder.";
        return Err(Error::new(Code::TooLarge, message, hint));
    }

    let once = ids.iter().enumerate().filter(|(at, id)| !ids[..*at].contains(id));
    let staged: Vec<_> = once.map(|(_, id)| attachments.staged(id)).collect::<Result<_>>()?;
    let send = |staged: &StagedAttachment| {
        let path = attachments.send(staged, &agent.slug, conversation)?;
        let mount = mount(attachments, agent).ok_or_else(|| Error::internal("no file was sent"))?;
        Ok(Attachment { path: format!("{}/{path}", mount.name), bytes: staged.bytes })
    };
    staged.iter().map(send).collect()
}

/// Where an attachment is in its mount.
pub fn within_mount(path: &str) -> &str {
    path.split_once('/').unwrap_or_default().1
}
