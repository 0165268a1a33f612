//! The protocol from `initialize` to `exit`, and which code answers each message.

use std::{collections::HashSet, io};

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::{MessageType, ShowMessageParams, TextDocumentSyncKind};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{
    documents::Documents,
    findings::{FIX_ALL, QUICK_FIX},
    params, requests,
    transport::{self, Incoming, send},
};
use crate::cli::Data;

/// The files whose changes on disk the editor is asked to report.
const WATCHED: &str = "**/*.{xml,toml,lua,png,webp,avif,jpg,jpeg,gltf,glb,bin,ogg,wav,opus,zip}";

type Refusal = (ErrorCode, String);

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Starting,
    Running,
    ShutDown,
}

pub(super) struct Server<'a> {
    documents: Documents<'a>,
    phase: Phase,
    has_exited: bool,
    /// What the editor says that it can do.
    abilities: Value,
    /// The failures that the user has been shown.
    shown: HashSet<String>,
}

impl<'a> Server<'a> {
    pub fn new(data: &'a Data) -> Self {
        Self {
            documents: Documents::new(data),
            phase: Phase::Starting,
            has_exited: false,
            abilities: Value::Null,
            shown: HashSet::new(),
        }
    }

    pub fn has_exited(&self) -> bool {
        self.has_exited
    }

    pub fn was_shut_down(&self) -> bool {
        self.phase == Phase::ShutDown
    }

    pub fn receive(&mut self, incoming: Incoming) -> io::Result<()> {
        match incoming {
            Ok(Message::Request(Request { id, method, params })) => send(match self.answer(&method, params) {
                Ok(result) => Response::new_ok(id, result),
                Err((code, why)) => Response::new_err(id, code as i32, why),
            }),
            Ok(Message::Notification(Notification { method, params })) => match self.note(&method, params) {
                Ok(reply) => reply.map_or(Ok(()), send),
                Err((_, why)) => tell("window/logMessage", format!("{method} is ignored: {why}")),
            },
            Ok(Message::Response(_)) => Ok(()),
            Err((code, why)) => transport::refuse(code, &why),
        }
    }

    fn answer(&mut self, method: &str, params: Value) -> Result<Value, Refusal> {
        let refuse = |code, why: &str| Err((code, why.to_owned()));
        let documents = &mut self.documents;
        match (self.phase, method) {
            (Phase::Starting, "initialize") => {
                self.phase = Phase::Running;
                self.abilities = params["capabilities"].clone();
                Ok(introduction())
            }
            (Phase::Starting, _) => refuse(ErrorCode::ServerNotInitialized, "`initialize` must come first"),
            (Phase::ShutDown, _) => refuse(ErrorCode::InvalidRequest, "only `exit` may follow `shutdown`"),
            (_, "initialize") => refuse(ErrorCode::InvalidRequest, "`initialize` may come only once"),
            (_, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            (_, "textDocument/codeAction") => Ok(json!(requests::actions(documents, &read(params)?))),
            (_, "textDocument/completion") => {
                let snippets = &self.abilities["textDocument"]["completion"]["completionItem"]["snippetSupport"];
                Ok(json!(requests::completion(documents, &read(params)?, *snippets == true)))
            }
            (_, "textDocument/hover") => Ok(json!(requests::hover(documents, &read(params)?))),
            (_, "textDocument/definition") => Ok(json!(requests::definition(documents, &read(params)?))),
            _ => refuse(ErrorCode::MethodNotFound, &format!("there is no method `{method}`")),
        }
    }

    /// Acts on a notification, and returns any message that it calls for.
    fn note(&mut self, method: &str, params: Value) -> Result<Option<Message>, Refusal> {
        match method {
            "exit" => self.has_exited = true,
            _ if self.phase != Phase::Running => {}
            "initialized" if self.abilities["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true => {
                return Ok(Some(request_to_watch().into()));
            }
            "textDocument/didOpen" => self.documents.open(read::<params::Open>(params)?.text_document),
            "textDocument/didChange" => self.documents.change(read(params)?),
            "textDocument/didClose" => {
                let uri = read::<params::Close>(params)?.text_document.uri;
                self.documents.close(&uri);
                return Ok(Some(publication(json!({ "uri": uri, "diagnostics": [] })).into()));
            }
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => self.documents.note_change_on_disk(),
            _ => {}
        }
        Ok(None)
    }

    /// Checks one file whose findings may be out of date, and returns whether there was one.
    pub fn check_next(&mut self) -> io::Result<bool> {
        if self.phase != Phase::Running {
            return Ok(false);
        }
        let Some(uri) = self.documents.next_unchecked() else { return Ok(false) };
        for failure in self.documents.failures.drain(..) {
            let message = format!("{}: {}", failure.file(), failure.message);
            if self.shown.insert(message.clone()) {
                tell("window/showMessage", message)?;
            }
        }
        let Some((document, workspace)) = self.documents.get(&uri) else { return Ok(true) };
        let findings = workspace.map(|workspace| workspace.findings(&document.place)).unwrap_or_default();
        let diagnostics: Value = findings.iter().map(|finding| document.diagnostic(finding)).collect();
        if document.published.as_ref() != Some(&diagnostics) {
            send(publication(json!({ "uri": uri, "version": document.version, "diagnostics": diagnostics })))?;
            document.published = Some(diagnostics);
        }
        Ok(true)
    }
}

fn read<T: DeserializeOwned>(params: Value) -> Result<T, Refusal> {
    serde_json::from_value(params).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))
}

fn introduction() -> Value {
    json!({
        "serverInfo": { "name": "shakedown", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "positionEncoding": "utf-16",
            "textDocumentSync": { "openClose": true, "change": TextDocumentSyncKind::INCREMENTAL, "save": {} },
            "codeActionProvider": { "codeActionKinds": [QUICK_FIX, FIX_ALL] },
            "completionProvider": { "triggerCharacters": ["<", ">", "/", "\"", "'"] },
            "hoverProvider": true,
            "definitionProvider": true,
        },
    })
}

fn request_to_watch() -> Request {
    let watch = json!({
        "id": "files",
        "method": "workspace/didChangeWatchedFiles",
        "registerOptions": { "watchers": [{ "globPattern": WATCHED }] },
    });
    Request::new(1.into(), "client/registerCapability".to_owned(), json!({ "registrations": [watch] }))
}

fn publication(params: Value) -> Notification {
    Notification::new("textDocument/publishDiagnostics".to_owned(), params)
}

fn tell(method: &str, message: String) -> io::Result<()> {
    send(Notification::new(method.to_owned(), ShowMessageParams { typ: MessageType::ERROR, message }))
}
