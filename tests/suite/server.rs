//! A real server on a loopback port, and stand-ins for the servers that it calls.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use ureq::http::{HeaderMap, Request};

use crate::common::Bot;

pub struct Server {
    pub address: String,
    pub child: Child,
    log: Option<std::thread::JoinHandle<String>>,
    agent: ureq::Agent,
}

pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub bytes: Vec<u8>,
    pub json: Value,
}

impl Answer {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(|value| value.to_str().unwrap())
    }

    /// Checks a failure's status, and that its message holds `words`.
    #[track_caller]
    pub fn refuses(&self, status: u16, words: &str) {
        assert_eq!((self.status, &self.json["code"]), (status, &json!(status)), "{}", self.json);
        assert!(self.json["message"].as_str().unwrap().contains(words), "{}", self.json);
    }
}

impl Server {
    pub fn start(bot: &Bot, flags: &str) -> Self {
        Self::of(&mut bot.command(&format!("run -p 0 {flags}")))
    }

    pub fn of(command: &mut std::process::Command) -> Self {
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let (mut lines, mut log) =
            (BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap), String::new());
        let listening = lines.by_ref().inspect(|line| log += line).find(|line| line.contains("listening on"));
        let listening = listening.unwrap_or_else(|| panic!("the server did not start: {log}"));
        let port = listening.split(';').next().unwrap().rsplit(':').next().unwrap();
        let agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().into();
        let log = Some(std::thread::spawn(move || lines.fold(log, |log, line| log + "\n" + &line)));
        Self { address: format!("127.0.0.1:{port}"), child, log, agent }
    }

    /// `route` is such as `"PUT /model"`.
    pub fn call(&self, route: &str, headers: &[(&str, &str)], body: impl ToString) -> Answer {
        let (method, path) = route.split_once(' ').unwrap();
        let request = Request::builder().method(method).uri(format!("http://{}{path}", self.address));
        let request = headers.iter().fold(request, |request, &(name, value)| request.header(name, value));
        let body = body.to_string();
        let response = if method == "POST" || !body.is_empty() {
            self.agent.run(request.body(body).unwrap())
        } else {
            self.agent.run(request.body(()).unwrap())
        };
        let (head, mut body) = response.unwrap().into_parts();
        let bytes = body.read_to_vec().unwrap();
        Answer {
            status: head.status.as_u16(),
            headers: head.headers,
            json: serde_json::from_slice(&bytes).unwrap_or_default(),
            bytes,
        }
    }

    pub fn get(&self, path: &str) -> Answer {
        self.call(&format!("GET {path}"), &[], "")
    }

    pub fn post(&self, path: &str, body: impl ToString) -> Answer {
        self.call(&format!("POST {path}"), &[], body)
    }

    pub fn parse(&self, text: &str) -> Value {
        let answer = self.post("/model/parse", json!({ "text": text }));
        assert_eq!(answer.status, 200, "{}", answer.json);
        answer.json
    }

    pub fn into_log(mut self) -> String {
        self.child.kill().unwrap();
        self.log.take().unwrap().join().unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Waits, far longer than it should take, for `condition` to hold.
#[track_caller]
pub fn eventually(mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(300), "the condition never held");
        std::thread::sleep(Duration::from_millis(30));
    }
}

/// Answers one request with `reply`. Gives its URL, and the head and the body of that request.
pub fn listen_once(reply: Value) -> (String, mpsc::Receiver<(String, Vec<u8>)>) {
    let (sender, received) = mpsc::channel();
    let url = scripted(1, move |head, body| {
        let _ = sender.send((head.to_owned(), body));
        format!("HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n{reply}").into()
    });
    (url, received)
}

/// Answers `count` requests, one a connection, with the bytes that `script` makes of each head and body.
pub fn scripted(count: usize, mut script: impl FnMut(&str, Vec<u8>) -> Vec<u8> + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for stream in listener.incoming().take(count) {
            let (mut stream, mut head) = (BufReader::new(stream.unwrap()), String::new());
            while stream.read_line(&mut head).unwrap() > 2 {}
            let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
            let mut body = vec![0; length.map_or(0, |length| length.parse().unwrap())];
            stream.read_exact(&mut body).unwrap();
            let _ = stream.get_mut().write_all(&script(&head, body));
        }
    });
    url
}
