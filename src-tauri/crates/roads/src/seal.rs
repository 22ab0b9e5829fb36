//! A parcel is signed with the names of both cities and the reader's keys, and then encrypted with
//! HPKE (RFC 9180): the encapsulated key, followed by the ciphertext of signature and JSON.

use city_protocol::{CityId, Code, Error, Result};
use city_rules::road::Parcel;
use hpke::{
    Deserializable, OpModeR, OpModeS, Serializable, aead::ChaCha20Poly1305, kdf::HkdfSha256,
};
use ring::signature::{ED25519, UnparsedPublicKey};
use serde::{Deserialize, Serialize};

use crate::keys::{Kem, Keys, PublicKeys};

/// Keeps these keys' work apart from any other, and from any later format.
const CONTEXT: &[u8] = b"agents-city road 1\n";
const ENCAPSULATED_BYTES: usize = 32;
const SIGNATURE_BYTES: usize = 64;

#[derive(Serialize, Deserialize)]
struct Signed {
    from: CityId,
    to: CityId,
    /// So that its reader cannot seal it again for someone else.
    reader: String,
    parcel: Parcel,
}

/// A parcel that was sealed for us, by anyone at all.
pub struct Opened {
    signed: Signed,
    message: Vec<u8>,
    signature: Vec<u8>,
}

impl Keys {
    pub fn seal(&self, from: &CityId, to: &str, reader: &str, parcel: Parcel) -> Result<Vec<u8>> {
        let unusable = || {
            let hint = "Ask its owner for a new invitation, and accept that.";
            Error::new(Code::Damaged, "This road's id or keys were altered.", hint)
        };
        let key = PublicKeys::read(reader).ok_or_else(unusable)?.sealing;
        let to = to.parse().map_err(|_| unusable())?;
        let signed = Signed { from: from.clone(), to, reader: reader.to_owned(), parcel };
        let json = serde_json::to_vec(&signed).map_err(Error::internal)?;
        let signature = self.signing.sign(&[CONTEXT, &json].concat());
        encrypt(&key, &[signature.as_ref(), &json].concat()).ok_or_else(unusable)
    }

    /// `None` for anything that was altered, or is not for these keys.
    pub fn open(&self, sealed: &[u8]) -> Option<Opened> {
        let plain = self.decrypt(sealed)?;
        let (signature, json) = plain.split_at_checked(SIGNATURE_BYTES)?;
        let signed: Signed = serde_json::from_slice(json).ok()?;
        let (message, signature) = ([CONTEXT, json].concat(), signature.to_vec());
        (signed.reader == self.public()).then_some(Opened { signed, message, signature })
    }

    fn decrypt(&self, sealed: &[u8]) -> Option<Vec<u8>> {
        let (encapsulated, ciphertext) = sealed.split_at_checked(ENCAPSULATED_BYTES)?;
        let plain = hpke::single_shot_open::<ChaCha20Poly1305, HkdfSha256, Kem>(
            &OpModeR::Base,
            &self.opening,
            &Deserializable::from_bytes(encapsulated).ok()?,
            CONTEXT,
            ciphertext,
            &[],
        );
        plain.ok()
    }
}

fn encrypt(key: &<Kem as hpke::Kem>::PublicKey, plain: &[u8]) -> Option<Vec<u8>> {
    let sealed = hpke::single_shot_seal::<ChaCha20Poly1305, HkdfSha256, Kem>(
        &OpModeS::Base,
        key,
        CONTEXT,
        plain,
        &[],
    );
    let (encapsulated, ciphertext) = sealed.ok()?;
    Some([&encapsulated.to_bytes()[..], &ciphertext].concat())
}

impl Opened {
    /// The city that it claims to come from.
    pub fn sender(&self) -> &CityId {
        &self.signed.from
    }

    pub fn recipient(&self) -> &CityId {
        &self.signed.to
    }

    /// The only way to the parcel: with the keys that the owner accepted for its sender.
    pub fn signed_by(self, keys: &str) -> Option<Parcel> {
        let key = UnparsedPublicKey::new(&ED25519, PublicKeys::read(keys)?.checking);
        key.verify(&self.message, &self.signature).ok().map(|()| self.signed.parcel)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn owners() -> [Keys; 3] {
        [(); 3].map(|()| Keys::read(&Keys::generate().unwrap()).unwrap())
    }

    fn knock() -> Parcel {
        Parcel::Knock { last: "letter_1".parse().unwrap() }
    }

    fn sealed(writer: &Keys, reader: &Keys) -> Vec<u8> {
        writer.seal(&"shop".parse().unwrap(), "legal", &reader.public(), knock()).unwrap()
    }

    #[test]
    fn only_its_reader_opens_a_parcel_and_only_its_writer_could_have_sent_it() {
        let [ana, bo, cy] = owners();
        let opened = bo.open(&sealed(&ana, &bo)).unwrap();
        assert_eq!([opened.sender(), opened.recipient()].map(CityId::as_str), ["shop", "legal"]);
        assert_eq!(opened.signed_by(&ana.public()), Some(knock()));
        assert!(cy.open(&sealed(&ana, &bo)).is_none() && ana.open(&sealed(&ana, &bo)).is_none());
        assert_eq!(bo.open(&sealed(&cy, &bo)).unwrap().signed_by(&ana.public()), None);
    }

    #[test]
    fn no_byte_can_be_changed_or_cut() {
        let [ana, bo, _] = owners();
        let whole = sealed(&ana, &bo);
        for at in 0..whole.len() {
            let mut changed = whole.clone();
            changed[at] ^= 0x80;
            assert!(bo.open(&changed).is_none() && bo.open(&whole[..at]).is_none(), "byte {at}");
        }
    }

    #[test]
    fn a_reader_cannot_pass_a_parcel_on_as_if_it_were_written_to_another() {
        let [ana, bo, cy] = owners();
        let plain = bo.decrypt(&sealed(&ana, &bo)).unwrap();
        let key = PublicKeys::read(&cy.public()).unwrap().sealing;
        assert!(cy.open(&encrypt(&key, &plain).unwrap()).is_none());
    }
}
