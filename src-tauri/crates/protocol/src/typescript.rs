//! Writes the bus's types as one TypeScript module. A test does it, so no program carries this code.

use std::{
    any::TypeId,
    collections::{BTreeSet, HashSet},
    env,
    fmt::Write,
    fs,
    path::Path,
};

use ts_rs::{Config, TS, TypeVisitor};

use crate::{
    MAX_TEXT_CHARS,
    agent::Token,
    city::{BrowserCode, Failure},
    commands,
    frame::{ClientFrame, CoreFrame, Endpoint, MAX_FRAME_BYTES},
};

#[derive(Default)]
pub(crate) struct Bindings {
    config: Config,
    seen: HashSet<TypeId>,
    /// Two types of one name are both declared, so that the type checker refuses them.
    types: BTreeSet<(String, String)>,
    commands: String,
}

impl Bindings {
    pub(crate) fn command<Input: TS + 'static, Reply: TS + 'static>(&mut self, name: &str) {
        self.visit::<Input>();
        self.visit::<Reply>();
        let (input, reply) = (Input::name(&self.config), Reply::name(&self.config));
        _ = writeln!(self.commands, "  \"{name}\": {{ input: {input}; reply: {reply} }};");
    }
}

impl TypeVisitor for Bindings {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if !self.seen.insert(TypeId::of::<T>()) {
            return;
        }
        if T::output_path().is_some() {
            let docs = T::docs().unwrap_or_default();
            let declaration = format!("{docs}export {}\n", T::decl(&self.config));
            self.types.insert((T::ident(&self.config), declaration));
        }
        T::visit_generics(self);
        T::visit_dependencies(self);
    }
}

/// The text of `ui/src/bus/protocol.generated.ts`.
fn module() -> String {
    let mut bindings = Bindings::default();
    commands::ALL.iter().for_each(|command| (command.bind)(&mut bindings, command.name));
    bindings.visit::<ClientFrame>();
    bindings.visit::<CoreFrame>();
    bindings.visit::<Endpoint>();
    bindings.visit::<BrowserCode>();
    bindings.visit::<Failure>();
    bindings.visit::<Token>();
    let types = bindings.types.into_iter().map(|(_, it)| it).collect::<Vec<_>>().join("\n");
    format!(
        "// Generated from the protocol crate by `./dev generate`. Do not edit.\n\n\
         export const MAX_TEXT_CHARS = {MAX_TEXT_CHARS};\n\
         export const MAX_FRAME_BYTES = {MAX_FRAME_BYTES};\n\n\
         {types}\nexport type Commands = {{\n{}}};\n",
        bindings.commands
    )
}

#[test]
fn the_typescript_bindings_are_current() {
    let path =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../ui/src/bus/protocol.generated.ts");
    if env::var_os("UPDATE_GENERATED").is_some() {
        fs::write(&path, module()).unwrap();
    }
    let stored = fs::read_to_string(path).unwrap();
    assert!(stored == module(), "the bindings have drifted: run `./dev generate`");
}
