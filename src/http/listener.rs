//! Accepts connections, keeps quiet ones from using up the server, and drains on shutdown.

use std::collections::HashMap;
use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpSocket};
use tokio::task::{AbortHandle, Id, JoinSet};

use super::settings::Limits;

/// File descriptors that connections leave for models, jobs and logs.
const SPARE_FILES: u64 = 64;

pub async fn bind(interface: &str, port: u16) -> io::Result<TcpListener> {
    let mut addresses = tokio::net::lookup_host((interface.trim_matches(['[', ']']), port)).await?;
    let address = addresses.next().ok_or(io::ErrorKind::AddrNotAvailable)?;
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

    let (service, graceful, started) =
        (TowerToHyperService::new(router), GracefulShutdown::new(), Instant::now());
    let now = move || started.elapsed().as_micros() as u64;
    // Each connection, and when it last began a request.
    let (mut tasks, mut open) = (JoinSet::new(), HashMap::<Id, (AbortHandle, Arc<AtomicU64>)>::new());
    let mut stop = pin!(stop);
    loop {
        let accepted = tokio::select! {
            () = &mut stop => break,
            Some(ended) = tasks.join_next_with_id() => {
                open.remove(&ended.map_or_else(|error| error.id(), |(id, ())| id));
                continue;
            }
            accepted = listener.accept() => accepted,
        };
        let Ok((stream, _)) = accepted else {
            tokio::time::sleep(Duration::from_millis(10)).await;
            continue;
        };
        if open.len() >= most {
            let quietest =
                open.iter().min_by_key(|(_, (_, active))| active.load(Ordering::Relaxed)).map(|(&id, _)| id);
            quietest.and_then(|id| open.remove(&id)).inspect(|(task, _)| task.abort());
        }
        // Failing to set this costs only latency.
        let _ = stream.set_nodelay(true);
        let (service, active) = (service.clone(), Arc::new(AtomicU64::new(now())));
        let last_active = Arc::clone(&active);
        let service = service_fn(move |request| {
            active.store(now(), Ordering::Relaxed);
            service.call(request)
        });
        let connection = graceful.watch(http.serve_connection(TokioIo::new(stream), service));
        // A connection's error is the client's leaving, which is no news.
        let task = tasks.spawn(async { drop(connection.await) });
        open.insert(task.id(), (task, last_active));
    }
    drop(listener);
    tracing::info!("finishing the requests that have begun");
    let _ = tokio::time::timeout(limits.drain_timeout, graceful.shutdown()).await;
}
