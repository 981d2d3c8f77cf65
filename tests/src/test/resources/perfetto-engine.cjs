// Runs the worker of Perfetto's web page, which is its trace processor, outside a browser.
// Usage: node perfetto-engine.cjs DIRECTORY REQUESTS ANSWERS, where both files are in its RPC format.
const fs = require("node:fs");
const vm = require("node:vm");

const [directory, requests, answers] = process.argv.slice(2);

globalThis.self = globalThis;
globalThis.location = { href: "" };
globalThis.importScripts = () => {};
globalThis.XMLHttpRequest = class {
  open(_method, name) {
    this.response = fs.readFileSync(`${directory}/${name}`);
  }
  send() {}
};
globalThis.process = undefined;
globalThis.fetch = undefined;
vm.runInThisContext(fs.readFileSync(`${directory}/engine_bundle.js`, "utf8"));

const out = fs.openSync(answers, "w");
const port = { postMessage: (bytes) => fs.writeSync(out, bytes) };
globalThis.onmessage({ data: port });
// The worker finishes starting in a promise.
setImmediate(() => port.onmessage({ data: new Uint8Array(fs.readFileSync(requests)) }));
