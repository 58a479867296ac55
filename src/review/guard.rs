//! Keeps other web pages from driving the server.
//!
//! A page elsewhere can make the browser send requests to loopback. Its requests carry its own `Origin`; if it rebinds
//! its name to 127.0.0.1 they carry its own `Host`; and it cannot know the token.

use axum::http::{HeaderMap, header};

use crate::level::Fingerprint;
use crate::{Error, ErrorKind, Result};

const TOKEN_HEADER: &str = "x-levelsmith-token";

pub(super) struct Guard {
    /// Each `Host` that means this server.
    hosts: Vec<String>,
    token: String,
}

impl Guard {
    pub fn new(port: u16) -> Result<Guard> {
        let mut random = [0; 16];
        getrandom::fill(&mut random).map_err(|why| Error::new(ErrorKind::Io, format!("cannot make a token: {why}")))?;
        // Browsers leave out the default port.
        let port = if port == 80 { String::new() } else { format!(":{port}") };
        let hosts = ["127.0.0.1", "localhost"].map(|name| format!("{name}{port}")).into();
        Ok(Guard { hosts, token: random.iter().map(|byte| format!("{byte:02x}")).collect() })
    }

    /// The address to open, token and all.
    pub fn url(&self) -> String {
        format!("http://{}/?token={}", self.hosts[0], self.token)
    }

    /// Why a request is refused whatever it asks for.
    pub fn objection(&self, headers: &HeaderMap) -> Option<&'static str> {
        let is_ours = |host: &[u8]| self.hosts.iter().any(|ours| ours.as_bytes().eq_ignore_ascii_case(host));
        let values = |name| headers.get_all(name).into_iter().map(|value| value.as_bytes());
        if !headers.contains_key(header::HOST) || !values(header::HOST).all(is_ours) {
            Some("the Host header does not name this server")
        } else if !values(header::ORIGIN).all(|origin| origin.strip_prefix(b"http://").is_some_and(is_ours)) {
            Some("the request comes from another origin")
        } else {
            None
        }
    }

    pub fn has_token(&self, headers: &HeaderMap) -> bool {
        // Digests are compared, so that the time taken says nothing about the token.
        let digest = |bytes: &[u8]| Fingerprint::of([bytes]);
        headers.get(TOKEN_HEADER).is_some_and(|given| digest(given.as_bytes()) == digest(self.token.as_bytes()))
    }
}
