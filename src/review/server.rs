//! HTTP on loopback: the page's files by `GET`, and its calls by `POST /api/NAME`.

use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use tokio::sync::Semaphore;

use super::arcade::Arcade;
use super::assets;
use super::desk::Desk;
use super::guard::Guard;
use super::levels::Levels;
use super::shelf::Shelf;
use crate::cellular::arcade::Game;
use crate::{Error, ErrorKind, Kinds, Result};

/// Bytes in one request: twice the file of the largest Cellular level that the page plays.
const REQUEST_BYTES: usize = 4 << 20;

/// On loopback, a body that takes longer than this is never coming.
const REQUEST_TIME: Duration = Duration::from_secs(20);

/// Calls worked on at once, so that a slow search does not hold up a drag.
const WORKING: usize = 4;

/// Calls held at once, working or waiting. A browser opens six connections.
const HELD: usize = 64;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// A page that is bound to a port on 127.0.0.1, and ready to be served.
pub struct Server {
    listener: TcpListener,
    site: Arc<Site>,
}

struct Site {
    guard: Guard,
    desk: Box<dyn Desk>,
    held: Semaphore,
    working: Arc<Semaphore>,
}

impl Server {
    /// The review page for a folder or a file. Copies go to `save_dir`, or else into the folder. Port 0 takes a free
    /// one.
    pub fn review(kinds: Kinds, path: &Path, save_dir: Option<&Path>, port: u16) -> Result<Server> {
        Server::bind(Box::new(Levels { shelf: Shelf::new(path, save_dir)?, kinds }), port)
    }

    /// The arcade page. The game is written to `save` after each move. Port 0 takes a free one.
    pub fn arcade(game: Game, save: Option<&Path>, port: u16) -> Result<Server> {
        Server::bind(Box::new(Arcade::new(game, save)), port)
    }

    fn bind(desk: Box<dyn Desk>, port: u16) -> Result<Server> {
        let refused = |why| Error::new(ErrorKind::Io, format!("cannot listen on port {port}: {why}"));
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(refused)?;
        let guard = Guard::new(listener.local_addr().map_err(refused)?.port())?;
        let site = Site { guard, desk, held: Semaphore::new(HELD), working: Arc::new(Semaphore::new(WORKING)) };
        Ok(Server { listener, site: Arc::new(site) })
    }

    /// The address to open. It holds this run's token, without which the page can look but not write.
    pub fn url(&self) -> String {
        self.site.guard.url()
    }

    /// Serves until the process ends.
    pub fn run(self) -> Result<()> {
        let serve = async {
            self.listener.set_nonblocking(true)?;
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            // Without this, the end of an answer can wait 40 ms for the browser's acknowledgement.
            let listener = axum::serve::ListenerExt::tap_io(listener, |stream| drop(stream.set_nodelay(true)));
            axum::serve(listener, Router::new().fallback(respond).with_state(self.site)).await
        };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let served = runtime.and_then(|runtime| runtime.block_on(serve));
        served.map_err(|why| Error::new(ErrorKind::Io, format!("cannot serve the page: {why}")))
    }
}

async fn respond(State(site): State<Arc<Site>>, request: Request) -> Response {
    let mut response = route(site, request).await.unwrap_or_else(|(status, cause)| {
        (status, json(serde_json::json!({ "error": cause }).to_string())).into_response()
    });
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

type Refusal = (StatusCode, String);

fn refusal(status: StatusCode, cause: &str) -> Refusal {
    (status, cause.to_string())
}

fn not_found() -> Refusal {
    refusal(StatusCode::NOT_FOUND, "there is nothing here")
}

fn json(text: String) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], text).into_response()
}

async fn route(site: Arc<Site>, request: Request) -> std::result::Result<Response, Refusal> {
    let (head, body) = request.into_parts();
    if let Some(objection) = site.guard.objection(&head.headers) {
        return Err(refusal(StatusCode::FORBIDDEN, objection));
    }
    let path = head.uri.path();
    match (path.strip_prefix("/api/"), head.method) {
        (Some(call), Method::POST) if site.desk.writes(call) && !site.guard.has_token(&head.headers) => Err(refusal(
            StatusCode::FORBIDDEN,
            "changing anything takes this run's token; open the whole address that levelsmith printed",
        )),
        (Some(call), Method::POST) => work(&site, call.to_string(), body).await.map(json),
        (None, Method::GET | Method::HEAD) => {
            let (kind, text) = assets::served(path, site.desk.page()).ok_or_else(not_found)?;
            Ok(([(header::CONTENT_TYPE, kind)], text).into_response())
        }
        _ => Err(refusal(StatusCode::METHOD_NOT_ALLOWED, "files are read with GET, and calls are made with POST")),
    }
}

async fn work(site: &Arc<Site>, call: String, body: Body) -> std::result::Result<String, Refusal> {
    let busy = || refusal(StatusCode::SERVICE_UNAVAILABLE, "the server is busy; try again");
    let _held = site.held.try_acquire().map_err(|_| busy())?;
    let body = tokio::time::timeout(REQUEST_TIME, to_bytes(body, REQUEST_BYTES))
        .await
        .map_err(|_| refusal(StatusCode::REQUEST_TIMEOUT, "the request did not arrive whole"))?
        .map_err(|_| (StatusCode::PAYLOAD_TOO_LARGE, format!("a request may hold at most {REQUEST_BYTES} bytes")))?;
    // The job holds the permit, since it goes on even if the browser hangs up.
    let working = Arc::clone(&site.working).acquire_owned().await.map_err(|_| busy())?;
    let site = Arc::clone(site);
    let answer = tokio::task::spawn_blocking(move || {
        let _working = working;
        site.desk.answer(&call, &body)
    });
    let answer = answer.await.map_err(|_| refusal(StatusCode::INTERNAL_SERVER_ERROR, "the job failed"))?;
    answer.ok_or_else(not_found)?.map_err(|error| {
        let status = match error.kind() {
            ErrorKind::Conflict => StatusCode::CONFLICT,
            ErrorKind::Limit => StatusCode::UNPROCESSABLE_ENTITY,
            ErrorKind::Io => StatusCode::INTERNAL_SERVER_ERROR,
            _ => StatusCode::BAD_REQUEST,
        };
        (status, error.to_string())
    })
}
