//! The page at `/ui`. It holds no data, so it needs no token; its requests do.

use axum::Router;
use axum::http::header;
use axum::routing::get;

const FILES: [(&str, &str, &str); 8] = [
    ("/ui", "text/html; charset=utf-8", include_str!("../ui/index.html")),
    ("/ui/style.css", "text/css; charset=utf-8", include_str!("../ui/style.css")),
    ("/ui/app.js", "text/javascript; charset=utf-8", include_str!("../ui/app.js")),
    ("/ui/banners.js", "text/javascript; charset=utf-8", include_str!("../ui/banners.js")),
    ("/ui/render.js", "text/javascript; charset=utf-8", include_str!("../ui/render.js")),
    ("/ui/server.js", "text/javascript; charset=utf-8", include_str!("../ui/server.js")),
    ("/ui/storage.js", "text/javascript; charset=utf-8", include_str!("../ui/storage.js")),
    ("/ui/words.js", "text/javascript; charset=utf-8", include_str!("../ui/words.js")),
];

pub fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let router = FILES.into_iter().fold(Router::new(), |router, (path, kind, content)| {
        let policy = "default-src 'self'; img-src data:; frame-ancestors 'none'";
        router.route(
            path,
            get(async move || {
                ([(header::CONTENT_TYPE, kind), (header::CONTENT_SECURITY_POLICY, policy)], content)
            }),
        )
    });
    router.route("/ui/", get(async || axum::response::Redirect::permanent("../ui")))
}
