//! The server's life from `initialize` to `exit`, and the routing of each message to the code that answers it.

use std::sync::mpsc::TryRecvError;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::{MessageType, ShowMessageParams, TextDocumentSyncKind};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{
    documents::Documents,
    findings::{FIX_ALL, QUICK_FIX},
    names, requests,
    transport::{self, Incoming, Refusal, send},
};
use crate::cli::prelude::*;

/// The files whose changes on disk the editor is asked to report.
const WATCHED: &str = "**/*.{xml,toml,lua,png,webp,avif,jpg,jpeg,gltf,glb,bin,ogg,wav,opus,zip}";

const URI: &str = "/textDocument/uri";

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    Starting,
    Running,
    ShutDown,
}

#[derive(Default)]
struct Server {
    documents: Documents,
    phase: Phase,

    /// The capabilities that the editor gave in `initialize`.
    capabilities: Value,
    /// The failures that the user has been shown, so that each shows only once.
    shown: HashSet<String>,
    /// What the user is to be told along with the answer to a request.
    warning: Option<String>,
}

/// Answers the editor until it sends `exit` or closes stdin. Returns whether it asked for a `shutdown` first.
pub(super) fn serve(data: &Data) -> io::Result<bool> {
    let inbox = transport::listen();
    let mut server = Server { documents: Documents::new(data), ..Server::default() };
    loop {
        // Files are checked only while no message waits, so a burst of keystrokes is checked once.
        let incoming = match inbox.try_recv() {
            Ok(incoming) => Some(incoming),
            Err(TryRecvError::Empty) if server.check_next()? => continue,
            Err(_) => inbox.recv().ok(),
        };
        match incoming.transpose()? {
            Some(Ok(Message::Notification(note))) if note.method == "exit" => break,
            Some(incoming) => server.receive(incoming)?,
            None => break,
        }
    }
    Ok(server.phase == Phase::ShutDown)
}

impl Server {
    fn receive(&mut self, incoming: Incoming) -> io::Result<()> {
        match incoming {
            Ok(Message::Request(Request { id, method, params })) => {
                let answer = self.answer(&method, &params);
                if let Some(message) = self.warning.take() {
                    send(Notification::new(
                        "window/showMessage".to_owned(),
                        ShowMessageParams { typ: MessageType::WARNING, message },
                    ))?;
                }
                send(match answer {
                    Ok(result) => Response::new_ok(id, result),
                    Err((code, why)) => Response::new_err(id, code as i32, why),
                })
            }
            Ok(Message::Notification(Notification { method, params })) => match self.notified(&method, &params) {
                Ok(reply) => reply.map_or(Ok(()), send),
                Err((_, why)) => report_error("window/logMessage", format!("{method} is ignored: {why}")),
            },
            Ok(Message::Response(_)) => Ok(()),
            Err((code, why)) => transport::refuse(code, &why),
        }
    }

    fn answer(&mut self, method: &str, params: &Value) -> Result<Value, Refusal> {
        let refuse = |code, why: &str| Err((code, why.to_owned()));
        let documents = &mut self.documents;
        let (uri, position) = (|| read::<String>(params, URI), || read(params, "/position"));
        match (self.phase, method) {
            (Phase::Starting, "initialize") => {
                self.phase = Phase::Running;
                self.capabilities = params["capabilities"].clone();
                Ok(initialize_result())
            }
            (Phase::Starting, _) => refuse(ErrorCode::ServerNotInitialized, "`initialize` must come first"),
            (Phase::ShutDown, _) => refuse(ErrorCode::InvalidRequest, "only `exit` may follow `shutdown`"),
            (_, "initialize") => refuse(ErrorCode::InvalidRequest, "`initialize` may come only once"),
            (_, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            (_, "textDocument/codeAction") => {
                let (uri, range) = (uri()?, read(params, "/range")?);
                let only: Option<Vec<String>> = read(params, "/context/only")?;
                let Some((document, Some(workspace))) = documents.get(&uri) else { return Ok(json!([])) };
                Ok(json!(document.actions(&workspace.findings(&document.place), &uri, range, only.as_deref())))
            }
            (_, "textDocument/completion") => {
                let snippets = &self.capabilities["textDocument"]["completion"]["completionItem"]["snippetSupport"];
                Ok(json!(requests::completion(documents, &uri()?, position()?, *snippets == true)))
            }
            (_, "textDocument/hover") => Ok(json!(requests::hover(documents, &uri()?, position()?))),
            (_, "textDocument/definition") => {
                let (uri, at) = (uri()?, position()?);
                Ok(json!(requests::definition(documents, &uri, at).or_else(|| names::definition(documents, &uri, at))))
            }
            (_, "textDocument/references") => {
                let with_definition = params["context"]["includeDeclaration"] == true;
                Ok(json!(names::references(documents, &uri()?, position()?, with_definition)))
            }
            (_, "textDocument/prepareRename") => names::prepare_rename(documents, &uri()?, position()?),
            (_, "textDocument/rename") => {
                let (edit, warning) =
                    names::rename(documents, &uri()?, position()?, &read::<String>(params, "/newName")?)?;
                self.warning = warning;
                Ok(edit)
            }
            _ => refuse(ErrorCode::MethodNotFound, &format!("there is no method `{method}`")),
        }
    }

    /// Acts on a notification, and returns any message that it calls for.
    fn notified(&mut self, method: &str, params: &Value) -> Result<Option<Message>, Refusal> {
        let (uri, version) = (|| read::<String>(params, URI), || read(params, "/textDocument/version"));
        match method {
            _ if self.phase != Phase::Running => {}
            "initialized" if self.capabilities["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true => {
                return Ok(Some(request_to_watch().into()));
            }
            "textDocument/didOpen" => self.documents.open(uri()?, version()?, read(params, "/textDocument/text")?),
            "textDocument/didChange" => self.documents.change(uri()?, version()?, read(params, "/contentChanges")?),
            "textDocument/didClose" => {
                let uri = uri()?;
                self.documents.close(&uri);
                return Ok(Some(publication(json!({ "uri": uri, "diagnostics": [] })).into()));
            }
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => self.documents.is_stale = true,
            _ => {}
        }
        Ok(None)
    }

    /// Checks one file whose findings may be out of date, and returns whether there was one.
    fn check_next(&mut self) -> io::Result<bool> {
        if self.phase != Phase::Running {
            return Ok(false);
        }
        let Some(uri) = self.documents.next_unchecked() else { return Ok(false) };
        for failure in self.documents.failures.drain(..) {
            let message = format!("{}: {}", failure.file(), failure.message);
            if self.shown.insert(message.clone()) {
                report_error("window/showMessage", message)?;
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

/// The parameter at a JSON `pointer`. Parameters are read singly, because the structs of lsp-types refuse a URI that is
/// not escaped in full, as some editors send it.
fn read<T: DeserializeOwned>(params: &Value, pointer: &str) -> Result<T, Refusal> {
    let value = params.pointer(pointer).unwrap_or(&Value::Null);
    T::deserialize(value).map_err(|error| (ErrorCode::InvalidParams, format!("{pointer}: {error}")))
}

fn initialize_result() -> Value {
    json!({
        "serverInfo": { "name": "shakedown", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "positionEncoding": "utf-16",
            "textDocumentSync": { "openClose": true, "change": TextDocumentSyncKind::INCREMENTAL, "save": {} },
            "codeActionProvider": { "codeActionKinds": [QUICK_FIX, FIX_ALL] },
            "completionProvider": { "triggerCharacters": ["<", ">", "/", "\"", "'", ".", ":"] },
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "renameProvider": { "prepareProvider": true },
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

fn report_error(method: &str, message: String) -> io::Result<()> {
    send(Notification::new(method.to_owned(), ShowMessageParams { typ: MessageType::ERROR, message }))
}
