use jiff::Timestamp;
use jiff::tz::TimeZone;

/// What a request says about its message.
#[derive(Clone, Debug, Default)]
pub struct Context {
    /// The moment that "tomorrow" counts from; without one, now.
    pub reference_time: Option<Timestamp>,
    pub timezone: Option<TimeZone>,
    /// Heads and tails to judge, in place of the entities that stages find.
    pub pairs: Option<Vec<(String, String)>>,
}
