// Talking to the server. Addresses are relative, so that the page also works below a proxy's prefix.

const POLL_MS = 1000;

export class Refusal extends Error {
  constructor(message, status = 0, parts = null) {
    super(message);
    Object.assign(this, { status, parts });
  }
}

export async function request(address, options = {}) {
  let response;
  try {
    response = await fetch(address, options);
  } catch {
    throw new Refusal("Semsync is not answering. Is semsync serve still running?");
  }
  if (response.ok) return response;
  const json = response.headers.get("Content-Type")?.includes("json");
  const { error, parts } = json ? await response.json() : { error: await response.text() };
  throw new Refusal(error, response.status, parts);
}

export async function send(method, path, body = {}) {
  const options = { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  return (await request(`api/${path}`, options)).json();
}

export async function get(path) {
  return (await request(`api/${path}`)).json();
}

export function mediaAddress(file, what) {
  return `media/${file.id}/${what}?v=${file.version}`;
}

/** Why a file's preview or video did not load; null if the server has no trouble with it. */
export async function troubleWith(address) {
  try {
    await request(address, { headers: { Range: "bytes=0-0" } });
    return null;
  } catch (error) {
    return error.message;
  }
}

/** Calls `changed` whenever any process has written to the catalog, and gives `status` the trouble, if any, after each look. */
export async function poll(changed, status) {
  let seen = await get("version").catch(() => null);
  await changed();
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    if (document.hidden) continue;
    const version = await get("version?drawn").catch((error) => {
      status(error.message);
      return null;
    });
    if (version !== null) status("");
    if (version !== null && version !== seen) await changed();
    seen = version;
  }
}
