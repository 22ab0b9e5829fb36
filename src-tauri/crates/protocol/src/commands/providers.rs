//! The owner's own providers, and the models on this computer.

use crate::{
    Nothing,
    provider::{self, Provider},
};

commands! {
    ProvidersCall {
        /// List the providers that were added or found, as they last were. None of them is asked.
        ProvidersList "providers.list" (Nothing) -> Vec<Provider>, Owner (repeatable);
        /// Add a provider by its address and key, and ask it for its models.
        ProvidersAdd "providers.add" (provider::AddProvider) -> Provider, Owner (repeatable);
        /// Forget a provider and its key. Its agents do not start until they have another.
        ProvidersRemove "providers.remove" (provider::WhichProvider) -> Provider, Owner;
        /// Look for Ollama, LM Studio and llama.cpp on this computer, and list their models.
        ProvidersFind "providers.find" (Nothing) -> Vec<Provider>, Owner (repeatable);
        /// Have a model on this computer make one tool call, and check its context.
        ProvidersTry "providers.try" (provider::TryModel) -> provider::ModelTrial, Owner (repeatable);
    }
}
