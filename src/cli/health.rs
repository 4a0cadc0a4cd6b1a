use std::time::Duration;

use clap::Args;

use crate::error::{Origin, Result};

/// Exit with 0 if the server on this machine is ready; for a container's health check
#[derive(Args)]
pub struct Health {
    #[arg(short, long, default_value = "127.0.0.1", env = "MINGBAI_INTERFACE")]
    interface: String,
    #[arg(short, long, default_value_t = 5005, env = "MINGBAI_PORT")]
    port: u16,
}

impl Health {
    pub fn run(self) -> Result<()> {
        let host = match self.interface.trim_matches(['[', ']']) {
            "0.0.0.0" => "127.0.0.1",
            "::" => "::1",
            one => one,
        };
        let address = if host.contains(':') {
            format!("[{host}]:{}", self.port)
        } else {
            format!("{host}:{}", self.port)
        };
        let client = reqwest::blocking::Client::builder()
            .no_proxy()
            .tls_certs_only([])
            .timeout(Duration::from_secs(3))
            .build();
        let answer = client.and_then(|client| client.get(format!("http://{address}/health/ready")).send());
        let answer = answer.map_err(|error| {
            Origin::new(&address).error(format!("no server answers: {}", error.without_url()))
        })?;
        answer.status().is_success().ok_or_else(|| Origin::new(&address).error("the server has no model yet"))
    }
}
