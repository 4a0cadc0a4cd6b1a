//! The files of the playground and the review page. They hold no data, so they need no token; their requests do.

use axum::Router;
use axum::http::header;
use axum::response::Redirect;
use axum::routing::get;

/// Each file of `ui/`, at its own path.
macro_rules! files {
    ($($name:literal),*) => { [$((concat!("/ui/", $name), include_str!(concat!("ui/", $name)))),*] };
}

const SHARED: [(&str, &str); 5] = files!["style.css", "render.js", "server.js", "storage.js", "words.js"];
const PLAYGROUND: [(&str, &str); 2] = files!["app.js", "banners.js"];
const REVIEW: [(&str, &str); 5] =
    files!["review/style.css", "review/app.js", "review/message.js", "review/training.js", "review/words.js"];

pub fn playground<S: Clone + Send + Sync + 'static>() -> Router<S> {
    page(("/ui", include_str!("ui/index.html")), &PLAYGROUND)
        .route("/ui/", get(async || Redirect::permanent("../ui")))
}

pub fn review<S: Clone + Send + Sync + 'static>() -> Router<S> {
    page(("/", include_str!("ui/review/index.html")), &REVIEW)
}

type File = (&'static str, &'static str);

fn page<S: Clone + Send + Sync + 'static>(html: File, own: &[File]) -> Router<S> {
    [&[html], &SHARED[..], own].concat().into_iter().fold(Router::new(), |router, (path, content)| {
        let kind = match path.rsplit_once('.') {
            Some((_, "css")) => "text/css; charset=utf-8",
            Some(_) => "text/javascript; charset=utf-8",
            None => "text/html; charset=utf-8",
        };
        let policy = "default-src 'self'; img-src data:; frame-ancestors 'none'";
        router.route(
            path,
            get(async move || {
                ([(header::CONTENT_TYPE, kind), (header::CONTENT_SECURITY_POLICY, policy)], content)
            }),
        )
    })
}
