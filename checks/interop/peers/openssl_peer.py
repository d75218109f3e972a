"""`openssl_peer.py PROGRAM LIBCRYPTO`: OpenSSL's command line as a peer."""

import ctypes
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from protocol import RefusedError, serve

PROGRAM, LIBCRYPTO = sys.argv[1:]

# What comes before the point in a SubjectPublicKeyInfo, and around d in SEC1's structure.
SPKI_HEAD = bytes.fromhex("3059301306072a8648ce3d020106082a811ccf5501822d034200")
SEC1_HEAD, SEC1_TAIL = bytes.fromhex("30310201010420"), bytes.fromhex("a00a06082a811ccf5501822d")

PASSIN, PASSOUT = "-passin file:password", "-passout file:password"
DISTID = "distid:1234567812345678"
SM4_PKCS12 = "-keypbe sm4-cbc -certpbe sm4-cbc -macalg sm3"

WRITERS = {
    "pkcs8": "pkey",
    "sec1": "ec",
    "explicit": "ec -param_enc explicit",
    "aes": f"pkcs8 -topk8 {PASSOUT}",
    "sm4": f"pkcs8 -topk8 -v2 sm4-cbc {PASSOUT}",
    "sha512": f"pkcs8 -topk8 -v2 aes-128-cbc -v2prf hmacWithSHA512 {PASSOUT}",
    "spki": "pkey -pubout",
    "compressed": "ec -pubout -conv_form compressed",
    "dek-info": f"ec -sm4 {PASSOUT}",
    "des3": f"pkcs8 -topk8 -v1 PBE-SHA1-3DES {PASSOUT}",
    "scrypt": f"pkcs8 -topk8 -scrypt {PASSOUT}",
}


def openssl(command: str, **files: bytes) -> bytes:
    """Writes `files` to the current folder, runs `command` there, and returns what it prints."""
    for name, contents in files.items():
        Path(name).write_bytes(contents)
    result = subprocess.run(
        [PROGRAM, *command.split()], stdin=subprocess.DEVNULL, capture_output=True, check=False
    )
    # Not every version's `req -verify` reports failure in its exit status.
    if result.returncode != 0 or b"verify failure" in result.stderr:
        raise RefusedError(result.stderr.decode(errors="replace"))
    return result.stdout


def secret(d: bytes) -> bytes:
    return SEC1_HEAD + d + SEC1_TAIL


def dgst(call: str, user_id: bytes) -> str:
    return "dgst -sm3" + (f" -sigopt distid:{user_id.decode()}" if call == "dgst-distid" else "")


def pkeyutl(call: str) -> str:
    return "pkeyutl -in data -inkey key" + (" -rawin -digest sm3" if "rawin" in call else "")


def sign(call: str, d: bytes, _point: bytes, user_id: bytes, data: bytes) -> list[bytes]:
    command = (
        f"{dgst(call, user_id)} -sign key data" if "dgst" in call else f"{pkeyutl(call)} -sign"
    )
    return [openssl(command, key=secret(d), data=data)]


def verify(call: str, point: bytes, user_id: bytes, data: bytes, signature: bytes) -> list[bytes]:
    if "dgst" in call:
        command = f"{dgst(call, user_id)} -verify key -signature signature data"
    else:
        command = f"{pkeyutl(call)} -verify -pubin -sigfile signature"
    openssl(command, key=SPKI_HEAD + point, data=data, signature=signature)
    return []


def encrypt(call: str, point: bytes, data: bytes) -> list[bytes]:
    return [openssl(f"{pkeyutl(call)} -encrypt -pubin", key=SPKI_HEAD + point, data=data)]


def decrypt(call: str, d: bytes, data: bytes) -> list[bytes]:
    return [openssl(f"{pkeyutl(call)} -decrypt", key=secret(d), data=data)]


def generate(call: str, password: bytes) -> list[bytes]:
    key = openssl("genpkey -algorithm SM2")
    file = openssl(f"{WRITERS[call]} -in key", key=key, password=password)
    return [file, *read_public(call, openssl("pkey -in key -pubout"))]


def read_secret(_call: str, key: bytes, password: bytes) -> list[bytes]:
    sec1 = openssl(f"ec -in key -no_public -outform DER {PASSIN}", key=key, password=password)
    return [sec1[len(SEC1_HEAD) : -len(SEC1_TAIL)]]


def read_public(_call: str, key: bytes) -> list[bytes]:
    return [openssl("pkey -pubin -in key -outform DER", key=key).removeprefix(SPKI_HEAD)]


def convert(_call: str, file: bytes, password: bytes, command: bytes) -> list[bytes]:
    words = command.decode().split()[1:]
    source, target = (words[words.index(option) + 1] for option in ("-in", "-out"))
    # Given one file for both passwords, OpenSSL reads a line for each.
    files = {source: file, "password": (password + b"\n") * 2}
    openssl(" ".join([*words, PASSIN, PASSOUT]), **files)
    return [Path(target).read_bytes()]


def request(call: str, d: bytes, _point: bytes, options: str = "") -> list[bytes]:
    options += f" -sigopt {DISTID}" if call == "distid" else ""
    return [
        openssl(f"req -new -key key -sm3 -subj /CN=OpenSSL -outform DER {options}", key=secret(d))
    ]


def certify(call: str, d: bytes, point: bytes) -> list[bytes]:
    return request(call, d, point, "-x509")


def vfyopt(call: str) -> str:
    return f"-vfyopt {DISTID}" if call == "distid" else ""


def check_certificate(call: str, leaf: bytes, issuer: bytes) -> list[bytes]:
    root = openssl("x509 -inform DER -in root", root=issuer)
    openssl(f"verify -trusted root {vfyopt(call)} leaf", root=root, leaf=leaf)
    return []


def check_request(call: str, data: bytes) -> list[bytes]:
    openssl(f"req -inform DER -in data -noout -verify {vfyopt(call)}", data=data)
    return []


def pem(certificate: bytes) -> bytes:
    return openssl("x509 -inform DER -in certificate", certificate=certificate)


def cms_sign(call: str, d: bytes, signer: bytes, data: bytes) -> list[bytes]:
    command = "cms -sign -binary -md sm3 -signer signer -inkey key -in data -outform DER"
    command += " -noattr" if call == "noattr" else ""
    files = {"signer": pem(signer), "key": secret(d), "data": data}
    return [openssl(f"{command} -nodetach", **files), openssl(command, **files)]


def cms_verify(_call: str, root: bytes, data: bytes, content: bytes) -> list[bytes]:
    command = "cms -verify -binary -inform DER -in data -CAfile root"
    command += " -content content" if content else ""
    return [openssl(command, root=pem(root), data=data, content=content)]


def cms_decrypt(_call: str, d: bytes, recipient: bytes, data: bytes) -> list[bytes]:
    command = "cms -decrypt -binary -inform DER -in data -recip recipient -inkey key"
    return [openssl(command, recipient=pem(recipient), key=secret(d), data=data)]


def store(call: str, d: bytes, leaf: bytes, password: bytes) -> list[bytes]:
    options = {"default": "", "legacy": "-legacy", "sm4": SM4_PKCS12}[call]
    command = f"pkcs12 -export -inkey key -in leaf {PASSOUT} {options}"
    key = openssl("pkey -in key", key=secret(d))  # OpenSSL 3.0's `pkcs12` reads only PEM.
    return [openssl(command, key=key, leaf=pem(leaf), password=password)]


def load(call: str, file: bytes, password: bytes) -> list[bytes]:
    bundle = openssl(f"pkcs12 -in file -clcerts -noenc {PASSIN}", file=file, password=password)
    leaf = openssl("x509 -in bundle -outform DER", bundle=bundle)
    return [*read_secret(call, bundle, password), leaf]


def revoke(_call: str, d: bytes, issuer: bytes, serial: bytes) -> list[bytes]:
    index = f"R\t491231235959Z\t250101000000Z\t{serial.hex().upper()}\tunknown\t/CN=Leaf\n"
    files = {"index": index.encode(), "config": b"[ca]\ndatabase=index\n"}
    command = "ca -gencrl -config config -name ca -md sm3 -crldays 1 -cert issuer -keyfile key"
    return [openssl(command, issuer=pem(issuer), key=secret(d), **files)]


def check_crl(_call: str, crl: bytes, issuer: bytes) -> list[bytes]:
    text = openssl("crl -inform DER -in crl -CAfile root -noout -text", crl=crl, root=pem(issuer))
    return [bytes.fromhex(text.decode().split("Serial Number:")[1].split()[0])]


def encrypt_sm4(call: str, key: bytes, iv: bytes, data: bytes) -> list[bytes]:
    if call == "gcm" or call.startswith("xts"):
        return [encrypt_with_library(call, key, iv, data)]
    options = f"-iv {iv.hex()}" if iv else ""
    return [openssl(f"enc -sm4-{call} -K {key.hex()} {options} -in data", data=data)]


def encrypt_with_library(call: str, key: bytes, iv: bytes, data: bytes) -> bytes:
    """Encrypts in a mode that `openssl enc` does not offer."""
    library = ctypes.CDLL(LIBCRYPTO)
    library.EVP_CIPHER_fetch.restype = library.EVP_CIPHER_CTX_new.restype = ctypes.c_void_p
    cipher = ctypes.c_void_p(library.EVP_CIPHER_fetch(None, f"SM4-{call[:3]}".encode(), None))
    context = ctypes.c_void_p(library.EVP_CIPHER_CTX_new())
    utf8_string, get_tag = 4, 0x10
    parameters = (Parameter * 2)()
    if call == "xts-ieee":
        parameters[0] = Parameter(b"xts_standard", utf8_string, b"IEEE", len(b"IEEE"))
    out, tag = ctypes.create_string_buffer(len(data)), ctypes.create_string_buffer(16)
    written = ctypes.byref(ctypes.c_int())
    succeeded = (
        library.EVP_EncryptInit_ex2(context, cipher, key, iv, parameters)
        and library.EVP_EncryptUpdate(context, out, written, data, len(data))
        and library.EVP_EncryptFinal_ex(context, tag, written)
        and (call != "gcm" or library.EVP_CIPHER_CTX_ctrl(context, get_tag, len(tag), tag))
    )
    library.EVP_CIPHER_CTX_free(context)
    library.EVP_CIPHER_free(cipher)
    if not succeeded:
        raise RefusedError(call)
    return out.raw + (tag.raw if call == "gcm" else b"")


class Parameter(ctypes.Structure):
    """OSSL_PARAM. One that is all zeros ends a list."""

    _fields_ = (
        ("key", ctypes.c_char_p),
        ("data_type", ctypes.c_uint),
        ("data", ctypes.c_char_p),
        ("data_size", ctypes.c_size_t),
        ("return_size", ctypes.c_size_t),
    )


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    serve(
        {
            "sign": sign,
            "verify": verify,
            "encrypt": encrypt,
            "decrypt": decrypt,
            "generate": generate,
            "read-secret": read_secret,
            "read-public": read_public,
            "convert": convert,
            "certify": certify,
            "request": request,
            "check-certificate": check_certificate,
            "check-request": check_request,
            "cms-sign": cms_sign,
            "cms-verify": cms_verify,
            "cms-decrypt": cms_decrypt,
            "store": store,
            "load": load,
            "revoke": revoke,
            "check-crl": check_crl,
            "sm4": encrypt_sm4,
        }
    )
