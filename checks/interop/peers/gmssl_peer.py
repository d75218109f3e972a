"""Python's gmssl as a peer."""

import secrets
from importlib import import_module
from typing import Any

from protocol import RefusedError, serve

# The package has no type annotations.
sm2 = import_module("gmssl.sm2")
sm4 = import_module("gmssl.sm4")

OPTIONS: dict[str, dict[str, int]] = {"asn1": {"asn1": True}, "mode-1": {"mode": 1}}


def make(call: str, d: bytes = b"", point: bytes = b"") -> Any:
    engine = sm2.CryptSM2(d.hex(), "", **OPTIONS.get(call, {}))
    # The constructor strips every leading 0 and 4, not just the prefix.
    engine.public_key = point[1:].hex()
    return engine


def sign(call: str, d: bytes, point: bytes, _id: bytes, message: bytes) -> list[bytes]:
    engine = make(call, d, point)
    signer = engine.sign if call == "sign" else engine.sign_with_sm3
    return [bytes.fromhex(signer(message, secrets.token_hex(32)))]


def verify(call: str, point: bytes, _id: bytes, message: bytes, signature: bytes) -> list[bytes]:
    engine = make(call, point=point)
    verifier = engine.verify if call == "sign" else engine.verify_with_sm3
    if not verifier(signature.hex(), message):
        raise RefusedError
    return []


def encrypt(call: str, point: bytes, message: bytes) -> list[bytes]:
    return [make(call, point=point).encrypt(message)]


def decrypt(call: str, d: bytes, ciphertext: bytes) -> list[bytes]:
    return [make(call, d).decrypt(ciphertext)]


def encrypt_sm4(call: str, key: bytes, iv: bytes, message: bytes) -> list[bytes]:
    cipher = sm4.CryptSM4()
    cipher.set_key(key, sm4.SM4_ENCRYPT)
    return [cipher.crypt_cbc(iv, message) if call == "cbc" else cipher.crypt_ecb(message)]


serve({"sign": sign, "verify": verify, "encrypt": encrypt, "decrypt": decrypt, "sm4": encrypt_sm4})
