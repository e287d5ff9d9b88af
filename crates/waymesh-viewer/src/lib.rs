//! The viewer: a page that draws, and a session that answers its questions with the real engine.
//!
//! The page posts a `Question`, and gets back the parts of the `Board` that have changed since it last
//! asked. An exported page has one such answer built in. This crate serves `waymesh view` and
//! `waymesh export`, and has no stable interface of its own.

mod access;
mod board;
mod crowd;
mod figures;
mod http;
mod moving_surfaces;
mod obstacles;
mod page;
mod question;
mod route;
mod save;
mod session;
mod settings;
mod source;
mod subject;
mod tab;

use std::net::TcpListener;
use std::sync::{Mutex, PoisonError};

pub use access::{Token, private_folder, write_redirect};
use http::Reply;
pub use page::{SharedPage, page_to_share};
pub use session::Session;
pub use source::LevelSource;

/// Serves the page and its questions until the process ends.
pub fn serve(listener: &TcpListener, token: &Token, session: Session) -> std::io::Result<()> {
    let (page, session) = (page::live(), Mutex::new(session));
    http::serve(listener, |request| match (request.method.as_str(), token.strip_from(&request.path)) {
        (_, None) => Reply::refusal(
            "403 Forbidden",
            "Open the whole address that `waymesh view` printed. It ends in a token, which is new on each run.",
        ),
        ("GET", Some("" | "/")) => Reply::new("text/html; charset=utf-8", page.clone().into()),
        ("POST", Some("/ask")) => match serde_json::from_slice(&request.body) {
            Ok(question) => {
                let mut session = session.lock().unwrap_or_else(PoisonError::into_inner);
                Reply::new("application/octet-stream", session.answer(question))
            }
            Err(fault) => Reply::refusal("400 Bad Request", fault),
        },
        _ => Reply::refusal("404 Not Found", "the viewer has no such page"),
    })
}
