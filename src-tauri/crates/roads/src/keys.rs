//! An owner's keys: Ed25519 to sign, and X25519 to be written to.

use city_protocol::{Code, Error, Result, Secret};
use hpke::{Deserializable, Kem as _, Serializable, kem::X25519HkdfSha256};
use ring::{
    rand::{self, SystemRandom},
    signature::{Ed25519KeyPair, KeyPair},
};
use sha2::{Digest, Sha256};

use crate::line;

pub(crate) type Kem = X25519HkdfSha256;
const KEY_BYTES: usize = 32;

pub struct Keys {
    pub(crate) signing: Ed25519KeyPair,
    pub(crate) opening: <Kem as hpke::Kem>::PrivateKey,
}

pub(crate) struct PublicKeys {
    pub checking: Vec<u8>,
    pub sealing: <Kem as hpke::Kem>::PublicKey,
}

pub(crate) fn random<const N: usize>() -> Result<[u8; N]> {
    let bytes = rand::generate(&SystemRandom::new());
    Ok(bytes.map_err(|_| Error::internal("the system gave no random numbers"))?.expose())
}

impl Keys {
    /// New keys, as the keychain holds them.
    pub fn generate() -> Result<Secret> {
        Ok(line::encode(random::<{ 2 * KEY_BYTES }>()?).into())
    }

    pub fn read(secret: &Secret) -> Result<Self> {
        let read = || {
            let seeds = line::decode(secret.expose()).filter(|it| it.len() == 2 * KEY_BYTES)?;
            let (signing, opening) = seeds.split_at(KEY_BYTES);
            let signing = Ed25519KeyPair::from_seed_unchecked(signing).ok()?;
            Some(Self { signing, opening: Kem::derive_keypair(opening).0 })
        };
        read().ok_or_else(|| {
            let hint = "Remove the relay's credential with its keys, and join again.";
            Error::new(Code::Damaged, "Your private keys for roads are damaged.", hint)
        })
    }

    /// Both public keys, as an invitation carries them.
    pub fn public(&self) -> String {
        let sealing = Kem::sk_to_pk(&self.opening).to_bytes();
        line::encode([self.signing.public_key().as_ref(), &sealing[..]].concat())
    }
}

impl PublicKeys {
    pub fn read(text: &str) -> Option<Self> {
        let bytes = line::decode(text)?;
        let (checking, sealing) = bytes.split_at_checked(KEY_BYTES)?;
        let sealing = Deserializable::from_bytes(sealing).ok()?;
        Some(Self { checking: checking.to_vec(), sealing })
    }
}

/// What two owners compare, from each city's id, address and public keys. Each city has a half of
/// its own: with one hash of both, someone in the middle would need only a collision.
pub fn safety_code(cities: [[&str; 3]; 2]) -> String {
    const LETTERS: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
    let mut halves = cities.map(|city| {
        let hash = Sha256::digest(serde_json::json!(["safety code 1", city]).to_string());
        let letter = |byte: &u8| char::from(LETTERS[usize::from(byte % 32)]);
        let groups = hash.chunks(4).take(3).map(|it| it.iter().map(letter).collect::<String>());
        groups.collect::<Vec<_>>().join(" ")
    });
    halves.sort();
    halves.join(" ")
}
