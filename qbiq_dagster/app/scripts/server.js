// Talks to the app's server.

// `finding` has the sentence, and may have a code, a place and a setting. `status` is 0 where there was no answer.
export class Refusal extends Error {
  constructor(status, finding) {
    super(finding.sentence);
    Object.assign(this, { status, finding });
  }
}

export async function request(method, path, body, options = {}) {
  const content = body instanceof Blob || body === undefined ? body : JSON.stringify(body);
  const response = await fetch(`/api${path}`, { method, body: content, ...options }).catch(() => {
    throw new Refusal(0, { sentence: "The app is not answering. Check that qbiq ui is still running." });
  });
  if (response.ok) return response;
  throw new Refusal(response.status, await response.json().catch(() => ({ sentence: `The app answered ${response.status}.` })));
}

export const send = async (...asked) => (await request(...asked)).json();
export const get = (path) => send("GET", path);

// The types of space, the limits and the like.
export const about = await get("/about");
