//! Makes the one list of features into all that the city needs of them.

/// What a feature holds in memory alone.
pub trait Remembered {
    fn among(all: &super::Memories) -> &Self;
    fn among_mut(all: &mut super::Memories) -> &mut Self;
}

/// Each line names a feature's module, and then those of these that it has:
///
/// - `answers`: its commands and their handler.
/// - `changes`: the topic of what those commands change outside the journals.
/// - `acts`: its `Feature`.
/// - `remembers`: what it holds in memory alone.
macro_rules! features {
    ($($module:ident {
        $(answers $call:ident by $handler:ident $(($given:path))?; $(changes $topic:ident;)?)?
        $(acts $feature:ident;)?
        $(remembers $memory:ident;)?
    })*) => {
        pub const FEATURES: &[&dyn Feature] = &[$($(&$module::$feature,)?)*];

        /// Takes a command to its feature.
        pub fn answer(city: &mut Effects, caller: &Caller, call: CityCall) -> Result<Reply> {
            let writers_own = || Error::internal("the writer's own command was given to a feature");
            match call {
                $($(CityCall::$call(call) => $module::$handler(city, caller, *call $(, $given)?),)?)*
                // The chair's question comes this way, so that what it cites is checked.
                CityCall::Talk(call) => match *call {
                    TalkCall::Ask(input, reply) => reply.with(city.ask(caller, input)?).map(Reply::Now),
                    _ => Err(writers_own()),
                },
                CityCall::Whole(_) | CityCall::Agents(_) => Err(writers_own()),
            }
        }

        /// What a command that is not repeatable may change outside the journals.
        pub fn topic_of(call: &CityCall) -> Option<Topic> {
            match call {
                $($($(CityCall::$call(_) => Some(Topic::$topic),)?)?)*
                CityCall::Whole(_) => Some(Topic::Usage),
                CityCall::Agents(_) => Some(Topic::Agents),
                CityCall::Talk(_) => Some(Topic::Conversations),
                _ => None,
            }
        }

        pub struct Memories {
            roads: roads::Memory,
            $($($module: $module::$memory,)?)*
        }

        impl Memories {
            /// Only roads lead out of a city, so only they are given the hub.
            pub fn new(hub: &Arc<Hub>) -> Self {
                Self {
                    roads: roads::Memory::new(hub.clone()),
                    $($($module: $module::$memory::default(),)?)*
                }
            }
        }

        list::features!(@remembered roads Memory $($($module $memory)?)*);
    };
    (@remembered $($module:ident $memory:ident)*) => {
        $(impl Remembered for $module::$memory {
            fn among(all: &Memories) -> &Self {
                &all.$module
            }

            fn among_mut(all: &mut Memories) -> &mut Self {
                &mut all.$module
            }
        })*
    };
}

pub(super) use features;
