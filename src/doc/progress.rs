/// How far a doc has come through a model. It lets a parse stop for another server, and go on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    pub(crate) route: Route,
    /// The stage that is next, or that the doc waits for.
    pub(crate) stage: usize,
    pub(crate) is_waiting: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Route {
    #[default]
    Undecided,
    /// The message names its own intent, so no stage runs.
    Shortcut,
    Stages,
    Failed,
}

impl Progress {
    pub(crate) fn start(route: Route) -> Self {
        Self { route, ..Self::default() }
    }
}
