//! Reads and writes the protocol's messages. `lsp_server::Connection` is not used, because it stops at the first
//! message that is not JSON, and allocates whatever length a header claims.

use std::{
    io::{BufRead, Read, Write},
    sync::mpsc::{self, Receiver},
    thread,
};

use lsp_server::{ErrorCode, Message};
use serde_json::{Value, json};

use crate::cli::prelude::*;

const LONGEST_HEADER: u64 = 4096;

/// An error of the protocol, with its message.
pub(super) type Refusal = (ErrorCode, String);
/// A message, or the error to answer with when what came is not one.
pub(super) type Incoming = Result<Message, Refusal>;

/// Reads stdin on a thread of its own, until the input ends or a bad header makes the next message impossible to find.
pub(super) fn listen() -> Receiver<io::Result<Incoming>> {
    let (sender, receiver) = mpsc::sync_channel(64);
    thread::spawn(move || {
        let mut input = io::stdin().lock();
        while let Some(body) = read_body(&mut input).transpose() {
            let is_lost = body.is_err();
            if sender.send(body.map(|body| parse(&body))).is_err() || is_lost {
                break;
            }
        }
    });
    receiver
}

fn read_body(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut length = None;
    loop {
        let mut line = String::new();
        if input.take(LONGEST_HEADER).read_line(&mut line)? == 0 {
            return Ok(None);
        }
        match line.split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => length = value.trim().parse().ok(),
            None if line.trim().is_empty() => break,
            _ => {}
        }
    }
    let length: u64 = length.filter(|length| *length <= limits::MESSAGE_BYTES).ok_or_else(|| {
        io::Error::other(format!("a message must give a Content-Length of at most {} MB", limits::MESSAGE_BYTES >> 20))
    })?;
    let mut body = vec![0; length as usize];
    input.read_exact(&mut body)?;
    Ok(Some(body))
}

fn parse(body: &[u8]) -> Incoming {
    let value: Value = serde_json::from_slice(body).map_err(|error| (ErrorCode::ParseError, error.to_string()))?;
    serde_json::from_value(value)
        .map_err(|_| (ErrorCode::InvalidRequest, "this is no request, response or notification".to_owned()))
}

pub(super) fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

/// Answers a message whose `id` could not be read. `lsp_server::Response` cannot hold the null `id` that this needs.
pub(super) fn refuse(code: ErrorCode, why: &str) -> io::Result<()> {
    let body = json!({ "jsonrpc": "2.0", "id": null, "error": { "code": code as i32, "message": why } }).to_string();
    let mut output = io::stdout().lock();
    write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
    output.flush()
}
