//! Accepts connections, keeps quiet ones from using up the server, and drains on shutdown.

use std::collections::HashMap;
use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use axum::Router;
use futures_util::FutureExt;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::Notify;
use tokio::task::{Id, JoinSet};

use super::settings::{Limits, Settings};
use crate::error::{Error, Origin, Result};

/// File descriptors that connections leave for models, jobs and logs.
const SPARE_FILES: u64 = 64;

/// A connection that has just opened, or just been answered, may have a request on its way.
const LEAST_QUIET: Duration = Duration::from_millis(100);

struct Connection {
    /// None while a request is under way.
    quiet_since: Mutex<Option<Instant>>,
    close: Notify,
}

impl Connection {
    fn quiet_since(&self) -> std::sync::MutexGuard<'_, Option<Instant>> {
        self.quiet_since.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn cannot_listen(address: impl std::fmt::Display, error: io::Error) -> Error {
    Origin::new(address).error(format!("cannot listen: {error}; choose another `-i` or `-p`"))
}

pub async fn resolve(Settings { interface, port, .. }: &Settings) -> Result<SocketAddr> {
    let addresses = tokio::net::lookup_host((interface.trim_matches(['[', ']']), *port)).await;
    let first =
        addresses.and_then(|mut addresses| Ok(addresses.next().ok_or(io::ErrorKind::AddrNotAvailable)?));
    first.map_err(|error| cannot_listen(format!("{interface}:{port}"), error))
}

/// Also gives the address with the port that the system chose.
pub fn open(address: SocketAddr) -> Result<(TcpListener, SocketAddr)> {
    let opened = bind(address).and_then(|listener| listener.local_addr().map(|address| (listener, address)));
    opened.map_err(|error| cannot_listen(address, error))
}

fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    // With the usual 128, a burst of new clients waits a second for its retransmissions.
    socket.listen(4096)
}

pub async fn serve(listener: TcpListener, router: Router, limits: Limits, stop: impl Future<Output = ()>) {
    let wanted = limits.max_connections.get() as u64;
    let files = rlimit::increase_nofile_limit(wanted.saturating_add(SPARE_FILES)).unwrap_or(u64::MAX);
    let most = wanted.min(files.saturating_sub(SPARE_FILES)).max(1) as usize;
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(limits.idle_timeout).max_buf_size(64 << 10);

    let service = TowerToHyperService::new(router);
    let (mut tasks, mut open) = (JoinSet::new(), HashMap::<Id, Arc<Connection>>::new());
    let mut stop = pin!(stop);
    loop {
        if open.len() > most {
            let quiet = open.iter().filter_map(|(&id, connection)| Some(((*connection.quiet_since())?, id)));
            let quietest =
                quiet.min_by_key(|&(since, _)| since).filter(|(since, _)| since.elapsed() >= LEAST_QUIET);
            quietest.and_then(|(_, id)| open.remove(&id)).inspect(|connection| connection.close.notify_one());
        }
        // While every connection is busy, newcomers wait in the system's queue.
        let accepted = tokio::select! {
            () = &mut stop => break,
            Some(ended) = tasks.join_next_with_id() => {
                open.remove(&ended.map_or_else(|error| error.id(), |(id, ())| id));
                continue;
            }
            () = tokio::time::sleep(LEAST_QUIET / 4), if open.len() > most => continue,
            accepted = listener.accept(), if open.len() <= most => accepted,
        };
        let Ok((stream, _)) = accepted else {
            tokio::time::sleep(Duration::from_millis(10)).await;
            continue;
        };
        // Failing to set this costs only latency.
        let _ = stream.set_nodelay(true);
        let state = Arc::new(Connection { quiet_since: Some(Instant::now()).into(), close: Notify::new() });
        let (service, tracked, closable) = (service.clone(), Arc::clone(&state), Arc::clone(&state));
        let service = service_fn(move |request| {
            let state = Arc::clone(&tracked);
            *state.quiet_since() = None;
            service.call(request).inspect(move |_| *state.quiet_since() = Some(Instant::now()))
        });
        let connection = http.serve_connection(TokioIo::new(stream), service);
        // A connection's error is the client's leaving, which is no news.
        let task = tasks.spawn(async move {
            let mut connection = pin!(connection);
            tokio::select! {
                biased;
                _ = &mut connection => return,
                () = closable.close.notified() => connection.as_mut().graceful_shutdown(),
            }
            drop(connection.await);
        });
        open.insert(task.id(), state);
    }
    drop(listener);
    tracing::info!("finishing the requests that have begun");
    open.values().for_each(|connection| connection.close.notify_one());
    let _ = tokio::time::timeout(limits.drain_timeout, tasks.join_all()).await;
}
