use std::num::NonZeroUsize;
use std::time::Duration;

use clap::builder::{BoolishValueParser, NonEmptyStringValueParser};
use clap::{Args, Command, FromArgMatches};

use crate::serving::seconds;

const JWT_METHODS: [&str; 12] = [
    "HS256", "HS384", "HS512", "RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384",
    "EdDSA",
];

#[derive(Args)]
#[command(next_help_heading = "Server")]
pub struct Settings {
    /// The address to listen on; 0.0.0.0 for all
    #[arg(short, long, default_value = "127.0.0.1", env = "MINGBAI_INTERFACE")]
    pub interface: String,
    /// 0 picks a free port
    #[arg(short, long, default_value_t = 5005, env = "MINGBAI_PORT")]
    pub port: u16,
    /// Allow the routes that load, unload and train models
    #[arg(long, env = "MINGBAI_ENABLE_API", value_parser = BoolishValueParser::new())]
    pub enable_api: bool,
    /// A secret that requests must carry: as ?token=, as a bearer token, or as "token" in a JSON body
    #[arg(short = 't', long, env = "MINGBAI_AUTH_TOKEN", hide_env_values = true, value_parser = NonEmptyStringValueParser::new())]
    pub auth_token: Option<String>,
    /// The secret, or the public key as PEM, of JWTs whose user.role is "admin"
    #[arg(long, allow_hyphen_values = true, env = "MINGBAI_JWT_SECRET", hide_env_values = true, value_parser = NonEmptyStringValueParser::new())]
    pub jwt_secret: Option<String>,
    #[arg(long, default_value = "HS256", value_parser = JWT_METHODS, env = "MINGBAI_JWT_METHOD")]
    pub jwt_method: String,
    /// The origins of web pages that may parse; * for all
    #[arg(long, value_name = "ORIGIN", num_args = 0.., value_delimiter = ',', env = "MINGBAI_CORS")]
    pub cors: Option<Vec<String>>,
    /// Threads that parse, for each of short, middling and long work [default: one for each core]
    #[arg(long, value_name = "N", env = "MINGBAI_WORKERS")]
    workers: Option<NonZeroUsize>,
    /// Log a line for every request, and not only for those that fail on our side
    #[arg(long, env = "MINGBAI_ACCESS_LOG", value_parser = BoolishValueParser::new())]
    pub access_log: bool,
    #[command(flatten)]
    pub limits: Limits,
}

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// The size of a request
    #[arg(long, value_name = "BYTES", default_value_t = 1 << 20, env = "MINGBAI_MAX_BODY_BYTES")]
    pub max_body_bytes: u32,
    /// The size of a request that holds training or test data
    #[arg(long, value_name = "BYTES", default_value_t = 64 << 20, env = "MINGBAI_MAX_DATA_BYTES")]
    pub max_data_bytes: u32,
    /// The characters of one message
    #[arg(long, value_name = "N", default_value_t = 10_000, env = "MINGBAI_MAX_TEXT_LENGTH")]
    pub max_text_length: usize,
    /// The messages of one batch or bag, and the pairs of one request
    #[arg(long, value_name = "N", default_value_t = 1000, env = "MINGBAI_MAX_BATCH_SIZE")]
    pub max_batch_size: usize,
    /// The values in the `lookups` of one request
    #[arg(long, value_name = "N", default_value_t = 10_000, env = "MINGBAI_MAX_LOOKUP_VALUES")]
    pub max_lookup_values: usize,
    /// The nesting of a JSON body
    #[arg(long, value_name = "N", default_value_t = 32, value_parser = clap::value_parser!(u8).range(3..128), env = "MINGBAI_MAX_DEPTH")]
    pub max_depth: u8,
    /// Open connections; past this, the one that has been idle longest is closed
    #[arg(long, value_name = "N", default_value = "10000", env = "MINGBAI_MAX_CONNECTIONS")]
    pub max_connections: NonZeroUsize,
    /// How long a message may wait for a worker before it is refused with 503
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds, env = "MINGBAI_MAX_WAIT")]
    pub max_wait: Duration,
    /// How long a client may take to send a body
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds, env = "MINGBAI_REQUEST_TIMEOUT")]
    pub request_timeout: Duration,
    /// How long a connection may go without sending a request's head
    #[arg(long, value_name = "SECONDS", default_value = "75", value_parser = seconds, env = "MINGBAI_IDLE_TIMEOUT")]
    pub idle_timeout: Duration,
    /// How long unfinished requests get after SIGTERM
    #[arg(long, value_name = "SECONDS", default_value = "25", value_parser = seconds, env = "MINGBAI_DRAIN_TIMEOUT")]
    pub drain_timeout: Duration,
}

impl Settings {
    /// Those of `mingbai review`, all of whose routes are guarded as the admin routes are.
    pub fn for_review(interface: String, port: u16, auth_token: Option<String>) -> Self {
        let flags = Self::augment_args(Command::new("")).mut_args(|flag| flag.env(None));
        let defaults =
            Self::from_arg_matches(&flags.get_matches_from([""])).expect("every flag has a default");
        Self { interface, port, auth_token, enable_api: true, ..defaults }
    }

    pub fn workers(&self) -> usize {
        self.workers.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }
}

impl Limits {
    /// The bytes of all bodies in memory at once.
    pub fn body_budget(&self) -> usize {
        2 * self.max_data_bytes as usize + 128 * self.max_body_bytes as usize
    }
}
