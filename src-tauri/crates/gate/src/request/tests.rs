use std::net::Ipv4Addr;

use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};
use tokio::io::{AsyncWriteExt, BufReader};

use super::*;
use crate::{Key, traffic::Outlet};

fn run<T>(work: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap().block_on(work)
}

fn target(line: &str) -> Result<Target, Refusal> {
    Request::parse(format!("{line} HTTP/1.1\r\n\r\n").as_bytes())?.target()
}

/// One request as it goes on, and what is left unread.
fn pass_on(bytes: &[u8], piece: usize) -> Option<(Vec<u8>, Vec<u8>)> {
    run(async {
        let mut from = BufReader::with_capacity(piece, bytes);
        let request = Request::read(&mut from).await.ok()?;
        let mut sent = request.spelt("/", "shop.test", "");
        request.body.pass(&mut from, &mut Outlet::new(&mut sent)).await.ok()?;
        let mut left = Vec::new();
        from.read_to_end(&mut left).await.unwrap();
        Some((sent, left))
    })
}

/// Near enough to HTTP to get past its first byte.
fn near_http() -> impl Strategy<Value = Vec<u8>> {
    let header = "(Host|host|Content-Length|Transfer-Encoding|Proxy-Authorization|X-A)[: ]?: \
                  (chunked|[0-9]|\\+1|[ -~]{0,6})(\r\n|\r\n|\r\n|\n|\r|\r\n )";
    let request = format!(
        "(POST|CONNECT) (http://)?[a-z.:@0-9]{{1,12}} HTTP/1\\.[01]\r\n({header}){{0,3}}\r\n\
         ([0-3](;a)?\r\n[a\n]{{0,3}}\r?\n){{0,4}}[ -~]{{0,12}}"
    );
    proptest::string::string_regex(&request).unwrap().prop_map(String::into_bytes)
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(16),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn what_goes_on_is_one_whole_request_for_the_checked_host(
        bytes in prop_oneof![9 => near_http(), 1 => any::<Vec<u8>>()],
        piece in 1..40_usize,
    ) {
        let passed = pass_on(&bytes, piece);
        prop_assert_eq!(&passed, &pass_on(&bytes, 4096));
        if let Some((sent, left)) = passed {
            prop_assert!(bytes.ends_with(&left));
            prop_assert_eq!(pass_on(&sent, 4096), Some((sent.clone(), Vec::new())));
            let request = run(Request::read(&mut &*sent)).unwrap();
            prop_assert_eq!(request.values("host").collect::<Vec<_>>(), [b"shop.test"]);
            prop_assert_eq!(request.values("proxy-authorization").count(), 0);
        }
    }

    #[test]
    fn a_body_arrives_whole_and_the_request_behind_it_stays(
        chunks in prop::collection::vec(prop::collection::vec(any::<u8>(), 1..300), 0..5),
        is_chunked: bool,
        piece in 1..400_usize,
    ) {
        let (framing, body) = if is_chunked {
            let framed = |it: &Vec<u8>| [format!("{:x}\r\n", it.len()).as_bytes(), it, b"\r\n"].concat();
            let body = chunks.iter().flat_map(framed).chain(*b"0\r\n\r\n").collect();
            ("Transfer-Encoding: chunked".to_owned(), body)
        } else {
            (format!("Content-Length: {}", chunks.concat().len()), chunks.concat())
        };
        let head = format!("POST / HTTP/1.1\r\nHost: shop.test\r\n{framing}\r\n\r\n");
        let (first, next) = ([head.as_bytes(), &body].concat(), b"GET http://other.test/".to_vec());
        prop_assert_eq!(pass_on(&[&*first, &next].concat(), piece), Some((first, next)));
    }

    #[test]
    fn an_address_has_one_spelling_with_nothing_hidden_in_it(
        text in "(\\PC{0,8}|[a-cA-C0-9x.@%_-]{1,12}|\\[[0-9a-f:.]{2,12}\\])(:[+0-9]{0,5})?",
    ) {
        if let Ok(address) = Address::parse(&text, Some(443)) {
            let spelt = address.to_string();
            prop_assert_eq!(Address::parse(&spelt, None), Ok(address.clone()));
            prop_assert!(address.matches(&address.label()));
            let is_plain = |it: u8| matches!(it, b'a'..=b'z' | b'0'..=b'9') || b".:[]_-".contains(&it);
            prop_assert!(spelt.bytes().all(is_plain));
        }
    }

    #[test]
    fn no_spelling_of_this_computer_passes_for_a_host(low in 0..1_u32 << 24, form in 0..7_usize) {
        let ip = Ipv4Addr::from((127 << 24) | low);
        let host = [
            ip.to_string(),
            format!("{ip}."),
            u32::from(ip).to_string(),
            format!("{:#X}", u32::from(ip)),
            format!("0177.{low}"),
            format!("[::ffff:{ip}]"),
            format!("{low}.LocalHost."),
        ];
        if let Ok(Target::Tunnel(address)) = target(&format!("CONNECT {}:443", host[form])) {
            prop_assert!(address.is_local(), "{address}");
        }
    }
}

#[test]
fn a_target_is_a_tunnel_or_a_page_and_names_no_user() {
    let at = |text| Address::parse(text, None).unwrap();
    assert_eq!(target("CONNECT Shop.Test.:443"), Ok(Target::Tunnel(at("shop.test:443"))));
    assert_eq!(target("GET http://a.test?q"), Ok(Target::Page(at("a.test:80"), "/?q".into())));
    for line in ["CONNECT a.test", "CONNECT a.test:0", "GET /", "GET http://a.test@b.test/"] {
        assert!(matches!(target(line), Err(Refusal::Malformed(_))), "{line}");
    }
}

#[test]
fn a_head_that_is_too_large_or_has_two_lengths_is_refused() {
    let read = |lines: &str| {
        run(Request::read(&mut format!("POST / HTTP/1.1\r\n{lines}\r\n").as_bytes())).unwrap_err()
    };
    assert_eq!(read(&format!("A: {}\r\n", "a".repeat(40_000))), Refusal::TooLarge);
    assert_eq!(read(&"A: a\r\n".repeat(MAX_HEADERS + 1)), Refusal::TooLarge);
    for second in ["Content-Length: 2", "Transfer-Encoding: chunked"] {
        let refusal = read(&format!("Content-Length: 1\r\n{second}\r\n"));
        assert_eq!(refusal, Refusal::Malformed("has no clear length"));
    }
}

#[tokio::test(start_paused = true)]
async fn a_head_that_trickles_in_is_given_up() {
    let (mut theirs, ours) = tokio::io::duplex(64);
    tokio::spawn(async move {
        while theirs.write_all(b"a").await.is_ok() {
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
    });
    assert_eq!(Request::read(&mut BufReader::new(ours)).await, Err(Refusal::TooSlow));
}

#[test]
fn the_key_takes_the_place_of_its_stand_in_and_of_no_other() {
    let provider = Address::parse("model.test:443", None).unwrap();
    let key = Key {
        real: "real".to_owned().into(),
        stand_in: "ours".into(),
        provider,
        is_secure: true,
        only: None,
    };
    let sent = |lines: &str| {
        let request = Request::parse(format!("GET / HTTP/1.1\r\n{lines}\r\n").as_bytes())?;
        Ok(String::from_utf8(key.put_in(request)?.spelt("/", "h", "")).unwrap())
    };
    assert_eq!(
        sent("Authorization: Bearer ours\r\nX-Api-Key: theirs\r\nX-Echo: ours\r\n").as_deref(),
        Ok("GET / HTTP/1.1\r\nHost: h\r\nAuthorization: Bearer real\r\nX-Echo: ours\r\n\r\n")
    );
    for lines in ["", "X-Api-Key: theirs\r\n", "X-Api-Key: echo ours\r\n"] {
        assert_eq!(sent(lines), Err(Refusal::NotTheRuntime));
    }
}
