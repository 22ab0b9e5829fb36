//! The core, this computer and the list of cities.

use crate::{
    Nothing,
    city::{self, City, CityName},
    machine::{self, RuntimeStatus},
};

commands! {
    CoreCall {
        /// Say whether the core runs, and as which process.
        CoreStatus "core.status" (Nothing) -> city::CoreStatus, Owner (repeatable);
        /// Stop the core. Unfinished turns are delivered again when it next starts.
        CoreStop "core.stop" (city::StopCore) -> Nothing, Owner (repeatable);
        /// Give an address that opens the Hall in a browser, once.
        CoreBrowser "core.browser" (city::OpenBrowser) -> city::BrowserAddress, Owner (repeatable);
        /// List the domains and roles that City Hall ships.
        Catalogue "catalogue" (Nothing) -> city::Catalogue, Owner (repeatable);
        /// List the named runtimes: where each is installed, and what its last check found.
        RuntimesList "runtimes.list" (Nothing) -> Vec<RuntimeStatus>, Owner (repeatable);
        /// Run a runtime, with no model call, to learn its version, account and models.
        RuntimesCheck "runtimes.check" (machine::WhichRuntime) -> RuntimeStatus, Owner (repeatable);
        /// Say where a runtime's program is, and check it.
        RuntimesPick "runtimes.pick" (machine::PickRuntime) -> RuntimeStatus, Owner (repeatable);
        /// Give a runtime an API key to use in place of its sign-in, or take it away, and check it.
        RuntimesKey "runtimes.key" (machine::SetKey) -> RuntimeStatus, Owner (repeatable);
        /// Have a runtime use the gateway that the owner's own settings name, with their key for it.
        RuntimesGateway "runtimes.gateway" (machine::WhichRuntime) -> RuntimeStatus, Owner (repeatable);
        /// Install the tested version of a runtime from its maker's package, pick it and check it.
        RuntimesInstall "runtimes.install" (machine::WhichRuntime) -> RuntimeStatus, Owner (repeatable);
        /// List the installs that are under way, and how far each has come.
        InstallsList "installs.list" (Nothing) -> Vec<machine::Installing>, Owner (repeatable);
        /// Give up a runtime's install, which then fails with `wrong_state`.
        InstallsCancel "installs.cancel" (machine::WhichRuntime) -> Nothing, Owner (repeatable);
        /// Run a runtime's own sign-in command in a terminal, unless it is running.
        SignInStart "signin.start" (machine::WhichRuntime) -> machine::SignIn, Owner (repeatable);
        /// Wait for news of a runtime's sign-in.
        SignInRead "signin.read" (machine::ReadSignIn) -> machine::SignIn, Owner (repeatable);
        /// Answer a sign-in's question, with one of its choices or with a line of text.
        SignInAnswer "signin.answer" (machine::TellSignIn) -> Nothing, Owner (repeatable);
        /// Send keys to a sign-in's terminal, as they are.
        SignInType "signin.type" (machine::TellSignIn) -> Nothing, Owner (repeatable);
        /// End a runtime's sign-in command.
        SignInCancel "signin.cancel" (machine::WhichRuntime) -> Nothing, Owner (repeatable);
        /// Try the cage afresh, and say which is in force.
        CageCheck "cage.check" (Nothing) -> machine::CageStatus, Owner (repeatable);
        /// Say which cage is in force, as it was last found.
        CageGet "cage.get" (Nothing) -> machine::CageStatus, Owner (repeatable);
        /// Agree that agents work with no cage on this computer while it has none, or take that back.
        CageAgree "cage.agree" (machine::AgreeToNoCage) -> machine::CageStatus, Owner (repeatable);
        /// Say where secrets are kept, and whether that works.
        SecretsCheck "secrets.check" (Nothing) -> machine::SecretsStatus, Owner (repeatable);
        /// Show the settings that hold for all cities.
        SettingsGet "settings.get" (Nothing) -> machine::Settings, Owner (repeatable);
        /// Change the settings that hold for all cities.
        SettingsSet "settings.set" (machine::ChangeSettings) -> machine::Settings, Owner (repeatable);
        /// Create a city. The first one becomes the selected city.
        CitiesCreate "cities.create" (city::CreateCity) -> City, Owner;
        /// List the owner's cities.
        CitiesList "cities.list" (city::ListCities) -> Vec<City>, Owner (repeatable);
        /// Make the request's city the selected one.
        CitiesUse "cities.use" (Nothing) -> City, Owner (repeatable);
        /// Move the request's city to the backups. A demo city is thrown away.
        CitiesArchive "cities.archive" (Nothing) -> City, Owner;
        /// Bring an archived city back.
        CitiesRestore "cities.restore" (CityName) -> City, Owner;
        /// Make a throw-away city of scripted agents, and put a question to its chair.
        DemoStart "demo.start" (city::StartDemo) -> City, Owner;
    }
}
