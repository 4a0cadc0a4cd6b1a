use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use clap::Args;

use crate::error::{AtPath, Origin, Result};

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
        let address = format!("{host}:{}", self.port);
        let ask = || {
            let (mut stream, mut answer) = (TcpStream::connect((host, self.port))?, String::new());
            stream.set_read_timeout(Some(Duration::from_secs(3)))?;
            stream.write_all(b"GET /health/ready HTTP/1.0\r\n\r\n")?;
            stream.read_to_string(&mut answer).map(|_| answer)
        };
        let is_ready = ask().at(&address)?.split(' ').nth(1) == Some("200");
        is_ready.ok_or_else(|| Origin::new(&address).error("the server has no model yet"))
    }
}
