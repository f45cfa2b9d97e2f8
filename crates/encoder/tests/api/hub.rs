//! Downloading from a hub that the test serves.

use std::{
    io::{BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    ops::ControlFlow,
    sync::{Arc, Mutex},
    thread,
};

use lexometry_corpus_index::Encoder;
use lexometry_encoder::{Bert, ErrorKind, Hub};
use tempfile::TempDir;

use crate::tiny;

const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";
const WEIGHTS: &str = "model.safetensors";

type Requests = Arc<Mutex<Vec<String>>>;

/// A hub with the model `lab/tiny`, its cache, and the paths that it is asked for. Weights are behind
/// a redirection, and their first so many downloads break off.
fn serve(mut failures: usize) -> (Hub, TempDir, Requests) {
    let (listener, requests) = (
        TcpListener::bind("127.0.0.1:0").unwrap(),
        Requests::default(),
    );
    let (address, log) = (
        format!("http://{}", listener.local_addr().unwrap()),
        requests.clone(),
    );
    thread::spawn(move || {
        listener
            .incoming()
            .for_each(|stream| answer(&stream.unwrap(), &log, &mut failures))
    });
    let cache = tempfile::tempdir().unwrap();
    (
        Hub::new()
            .endpoint(&address)
            .cache(cache.path())
            .offline(false),
        cache,
        requests,
    )
}

fn answer(mut stream: &TcpStream, log: &Requests, failures: &mut usize) {
    let lines = BufReader::new(stream).lines().map_while(Result::ok);
    let request = Vec::from_iter(lines.take_while(|line| !line.is_empty())).remove(0);
    let path = request.split(' ').nth(1).unwrap();
    log.lock().unwrap().push(path.into());
    let mut files = tiny::files();
    files.remove("sentence_bert_config.json");
    let file = path
        .strip_prefix("/lab/tiny/resolve/")
        .and_then(|it| Some(it.split_once('/')?.1));
    let (status, body) = match file {
        Some(WEIGHTS) => ("302 Found\r\nlocation: /storage", &[][..]),
        Some(name) if files.contains_key(name) => ("200 OK", &files[name][..]),
        None if path == "/storage" => ("200 OK", &files[WEIGHTS][..]),
        _ => ("404 Not Found", &[][..]),
    };
    let head = format!(
        "HTTP/1.1 {status}\r\nx-repo-commit: {COMMIT}\r\ncontent-length: {}\r\nconnection: close\r\n\r\n",
        body.len()
    );
    let breaks_off = path == "/storage" && *failures > 0;
    *failures -= usize::from(breaks_off);
    let sent = if request.starts_with("HEAD") {
        0
    } else {
        body.len() >> usize::from(breaks_off)
    };
    let _the_client_may_have_gone = stream.write_all(&[head.as_bytes(), &body[..sent]].concat());
}

#[test]
fn a_model_is_downloaded_once_into_the_usual_layout() {
    let ((hub, cache, requests), stages) = (serve(0), Requests::default());
    let heard = stages.clone();
    let model = hub.clone().progress(move |stage: &str, done, total| {
        heard
            .lock()
            .unwrap()
            .extend((done == total).then(|| stage.to_owned()));
        ControlFlow::Continue(())
    });
    let vectors = model.open("lab/tiny").unwrap().sentences(&["abc"]).unwrap();
    assert!(
        stages
            .lock()
            .unwrap()
            .contains(&format!("downloading {WEIGHTS}"))
    );

    requests.lock().unwrap().clear();
    let folder = cache.path().join("models--lab--tiny");
    assert_eq!(
        std::fs::read_to_string(folder.join("refs/main")).unwrap(),
        COMMIT
    );
    let again = [
        hub.open("lab/tiny"),
        hub.offline(true).open("lab/tiny"),
        Bert::open(folder.join("snapshots").join(COMMIT)),
    ];
    again
        .into_iter()
        .for_each(|model| assert_eq!(model.unwrap().sentences(&["abc"]).unwrap(), vectors));
    assert!(requests.lock().unwrap().is_empty());
}

#[test]
fn a_download_that_breaks_off_or_is_cancelled_leaves_nothing_to_trust() {
    let (hub, _cache, _) = serve(1);
    assert!(
        hub.open("lab/tiny")
            .unwrap_err()
            .message()
            .contains("broke off")
    );
    let cancelled = hub
        .clone()
        .progress(|_: &str, _, _| ControlFlow::Break(()))
        .open("lab/tiny");
    assert_eq!(cancelled.unwrap_err().kind(), ErrorKind::Cancelled);
    let offline = hub.clone().offline(true).open("lab/tiny").unwrap_err();
    assert!(
        offline
            .message()
            .contains("its model.safetensors is not in"),
        "{offline}"
    );
    assert!(hub.open("lab/tiny").is_ok());
}

#[test]
fn an_unknown_name_is_an_error_and_a_path_is_never_sent() {
    let (hub, _cache, requests) = serve(0);
    for path in ["./missing", "/no/such", "a/b/c", "my models", ""] {
        assert!(
            hub.open(path)
                .unwrap_err()
                .message()
                .contains("neither a folder nor")
        );
    }
    assert!(requests.lock().unwrap().is_empty());
    let error = hub.open("lab/tyni").unwrap_err().to_string();
    assert!(
        error.starts_with("lab/tyni: ")
            && error.contains("404")
            && error.contains("check the name"),
        "{error}"
    );
}
