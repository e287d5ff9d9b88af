//! The viewer: a page that draws, and a session that answers its questions with the real engine.
//!
//! The page posts a [`Request`](request::Request), and gets back the parts of the [`Board`](board::Board)
//! that have changed since it last asked. An exported page has one such answer built in.

mod board;
mod figures;
mod http;
mod obstacles;
pub mod page;
mod request;
mod route;
mod save;
mod session;
mod settings;
mod subject;
mod throng;

use std::net::TcpListener;
use std::sync::{Mutex, PoisonError};

use http::Reply;
pub use session::Session;
pub use subject::{Source, Subject};

/// Serves the page and its questions until the process ends.
pub fn serve(listener: &TcpListener, session: Session) -> std::io::Result<()> {
    let (page, session) = (page::live(), Mutex::new(session));
    http::serve(listener, |request| match (request.method.as_str(), request.path.as_str()) {
        ("GET", "/") => Reply::new("text/html; charset=utf-8", page.clone().into()),
        ("POST", "/ask") => match serde_json::from_slice(&request.body) {
            Ok(question) => {
                let mut session = session.lock().unwrap_or_else(PoisonError::into_inner);
                Reply::new("application/octet-stream", session.answer(question))
            }
            Err(fault) => Reply::refusal("400 Bad Request", fault),
        },
        _ => Reply::refusal("404 Not Found", "the viewer is at /"),
    })
}
