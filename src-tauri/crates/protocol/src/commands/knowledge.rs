//! The city's instructions, domains, roles and goal.

commands! {
    KnowledgeCall {
    }
}
