//! Text in UTF-8, or in the UTF-16 that PowerShell's `>` writes, without its byte order mark.

use std::{fs, io, path::Path};

use encoding_rs::UTF_8;

pub fn read(path: &Path) -> io::Result<String> {
    decode(&fs::read(path)?)
}

pub fn decode(bytes: &[u8]) -> io::Result<String> {
    match UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(io::Error::new(io::ErrorKind::InvalidData, "it is not UTF-8 text")),
    }
}

/// What is not text becomes U+FFFD.
pub fn decode_lossily(bytes: &[u8]) -> String {
    UTF_8.decode(bytes).0.into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_marked_form_reads_alike_and_a_stray_byte_is_refused_or_replaced() {
        for bytes in
            [&b"\xc3\xa9"[..], b"\xef\xbb\xbf\xc3\xa9", b"\xff\xfe\xe9\0", b"\xfe\xff\0\xe9"]
        {
            assert_eq!(decode(bytes).unwrap(), "é");
        }
        assert_eq!(decode(b"caf\xe9").unwrap_err().kind(), io::ErrorKind::InvalidData);
        assert_eq!(decode_lossily(b"caf\xe9"), "caf\u{fffd}");
    }
}
