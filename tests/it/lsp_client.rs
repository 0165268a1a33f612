//! A client of the language server, which speaks to it over stdin and stdout as an editor does.

use std::{
    collections::VecDeque,
    io::{BufRead, BufReader, Read, Write},
    process::{Child, Stdio},
    sync::mpsc::{self, Receiver},
    time::Duration,
};

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::support::{Home, line_of, list};

/// The position at which `needle` first starts, in lines and UTF-16 units.
pub fn position(text: &str, needle: &str) -> Value {
    let line = line_of(text, needle) - 1;
    let before = text.lines().nth(line).unwrap().split(needle).next().unwrap();
    json!({ "line": line, "character": before.encode_utf16().count() })
}

/// `text` after the protocol's `edits`.
pub fn applied(text: &str, edits: &[Value]) -> String {
    let mut units: Vec<u16> = text.encode_utf16().collect();
    let index = |at: &Value| {
        let lines = text.split_inclusive('\n').take(at["line"].as_u64().unwrap() as usize);
        lines.map(|line| line.encode_utf16().count()).sum::<usize>() + at["character"].as_u64().unwrap() as usize
    };
    let mut edits = edits.to_vec();
    edits.sort_by_key(|edit| std::cmp::Reverse(index(&edit["range"]["start"])));
    for edit in edits {
        let new = edit["newText"].as_str().unwrap().encode_utf16();
        units.splice(index(&edit["range"]["start"])..index(&edit["range"]["end"]), new);
    }
    String::from_utf16(&units).unwrap()
}

pub fn with_code<'a>(findings: &'a [Value], code: &str) -> Option<&'a Value> {
    findings.iter().find(|finding| finding["code"] == code)
}

/// The editor's end of the protocol, with a server of its own.
pub struct Editor<'a> {
    home: &'a Home,
    server: Child,
    inbox: Receiver<Value>,
    /// Messages that came while another was awaited.
    unread: VecDeque<Value>,
    /// Serves as each request's id and each text's version.
    count: i32,
}

impl<'a> Editor<'a> {
    pub fn launch(home: &'a Home, flags: &[&str]) -> Self {
        let mut command = home.command(&[&["lsp"], flags].concat());
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, inbox) = mpsc::channel();
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).unwrap() > 0 {
                let length: usize = header.strip_prefix("Content-Length: ").unwrap().trim().parse().unwrap();
                let mut body = vec![0; "\r\n".len() + length];
                output.read_exact(&mut body).unwrap();
                sender.send(serde_json::from_slice(&body).unwrap()).ok();
                header.clear();
            }
        });
        Self { home, server, inbox, unread: VecDeque::new(), count: 0 }
    }

    pub fn start(home: &'a Home, flags: &[&str]) -> Self {
        Self::launch(home, flags).greet(json!({}))
    }

    pub fn greet(mut self, capabilities: Value) -> Self {
        let answer = self.request("initialize", json!({ "capabilities": capabilities }));
        assert_eq!(answer["result"]["capabilities"]["textDocumentSync"]["change"], 2);
        self.notify("initialized", json!({}));
        self
    }

    pub fn write(&mut self, body: &str) {
        write!(self.server.stdin.as_ref().unwrap(), "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.write(&json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.count += 1;
        let id = self.count;
        self.write(&json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }).to_string());
        self.receive(|message| message["id"] == id && message["method"].is_null())
    }

    #[track_caller]
    pub fn receive(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(index) = self.unread.iter().position(&wanted) {
                return self.unread.remove(index).unwrap();
            }
            match self.inbox.recv_timeout(Duration::from_secs(90)) {
                Ok(message) => self.unread.push_back(message),
                Err(error) => panic!("{error}, after {:#?}", self.unread),
            }
        }
    }

    pub fn uri(&self, path: &str) -> String {
        const ESCAPED: &percent_encoding::AsciiSet =
            &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'_');
        let place = dunce::canonicalize(self.home.path("")).unwrap().join(path);
        let place = place.to_str().unwrap().replace('\\', "/");
        format!("file:///{}", utf8_percent_encode(place.trim_start_matches('/'), ESCAPED))
    }

    /// Waits for the findings on the current version of a file, and discards any findings that came earlier.
    #[track_caller]
    fn findings_on_latest(&mut self, path: &str) -> Vec<Value> {
        let (uri, version) = (self.uri(path), self.count);
        let message =
            self.receive(|message| message["params"]["uri"] == uri && message["params"]["version"] == version);
        self.unread.retain(|message| message["params"]["uri"].is_null());
        list(&message["params"]["diagnostics"]).to_vec()
    }

    /// Waits until a file's findings include one with `code`, or none if it is not `expected`.
    #[track_caller]
    pub fn awaits(&mut self, path: &str, code: &str, expected: bool) {
        let uri = self.uri(path);
        let has_code = |params: &Value| with_code(list(&params["diagnostics"]), code).is_some();
        self.receive(|message| message["params"]["uri"] == uri && has_code(&message["params"]) == expected);
    }

    #[track_caller]
    pub fn open(&mut self, path: &str, text: &str) -> Vec<Value> {
        self.count += 1;
        let item = json!({ "uri": self.uri(path), "languageId": "xml", "version": self.count, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": item }));
        self.findings_on_latest(path)
    }

    #[track_caller]
    pub fn change(&mut self, path: &str, changes: Value) -> Vec<Value> {
        self.count += 1;
        let file = json!({ "uri": self.uri(path), "version": self.count });
        self.notify("textDocument/didChange", json!({ "textDocument": file, "contentChanges": changes }));
        self.findings_on_latest(path)
    }

    #[track_caller]
    pub fn retype(&mut self, path: &str, text: &str) -> Vec<Value> {
        self.change(path, json!([{ "text": text }]))
    }

    pub fn tell_of(&mut self, path: &str, method: &str) {
        self.notify(method, json!({ "textDocument": { "uri": self.uri(path) } }));
    }

    /// Types `marked` without its `|`, and asks with the cursor there.
    pub fn ask(&mut self, method: &str, path: &str, marked: &str) -> Value {
        self.retype(path, &marked.replacen('|', "", 1));
        let params = json!({ "textDocument": { "uri": self.uri(path) }, "position": position(marked, "|") });
        self.request(&format!("textDocument/{method}"), params)["result"].take()
    }

    pub fn offers(&mut self, path: &str, marked: &str) -> Vec<String> {
        list(&self.ask("completion", path, marked)).iter().map(|item| item["label"].as_str().unwrap().into()).collect()
    }

    /// The text after the completion with this `label` is accepted.
    pub fn accept(&mut self, path: &str, marked: &str, label: &str) -> String {
        let items = self.ask("completion", path, marked);
        let item = list(&items).iter().find(|item| item["label"] == label).expect(label);
        applied(&marked.replacen('|', "", 1), &[item["textEdit"].clone()])
    }

    pub fn hover(&mut self, path: &str, marked: &str) -> String {
        self.ask("hover", path, marked)["contents"]["value"].as_str().unwrap().to_owned()
    }

    pub fn exit(mut self) -> Option<i32> {
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        self.server.kill().ok();
        self.server.wait().ok();
    }
}
