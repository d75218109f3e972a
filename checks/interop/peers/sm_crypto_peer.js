// sm-crypto as a peer. The library takes keys, signatures and ciphertexts as hex.
"use strict";

const readline = require("node:readline");
const { sm2, sm4 } = require("sm-crypto");

const bytes = (hex) => [...Buffer.from(hex, "hex")];
const hex = (data) => Buffer.from(data).toString("hex");

function signatureOptions(call, id) {
  const userId = Buffer.from(id, "hex").toString();
  return { default: {}, der: { der: true }, userId: { userId }, "no-hash": { hash: false } }[call];
}

const cipherMode = (call) => (call === "mode-0" ? 0 : undefined);

// Each gives its results in hex, or null if the library refuses.
const operations = {
  sign: (call, d, _point, id, message) => [
    sm2.doSignature(bytes(message), d, signatureOptions(call, id)),
  ],
  verify: (call, point, id, message, signature) =>
    sm2.doVerifySignature(bytes(message), signature, point, signatureOptions(call, id)) ? [] : null,
  encrypt: (call, point, message) => [sm2.doEncrypt(bytes(message), point, cipherMode(call))],
  decrypt(call, d, ciphertext) {
    const message = sm2.doDecrypt(ciphertext, d, cipherMode(call), { output: "array" });
    return message.length > 0 ? [hex(message)] : null;
  },
  generate(call) {
    const { privateKey, publicKey } = sm2.generateKeyPairHex();
    const compressed = sm2.compressPublicKeyHex(publicKey);
    return [hex({ private: privateKey, public: publicKey, compressed }[call]), publicKey];
  },
  sm4: (call, key, iv, message) => [
    sm4.encrypt(bytes(message), key, call === "cbc" ? { mode: "cbc", iv } : {}),
  ],
};

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const [operation, call, ...words] = line.split(" ");
  const results = operations[operation](call, ...words.map((word) => word.replace("-", "")));
  console.log(results ? ["ok", ...results].join(" ") : "error refused");
});
