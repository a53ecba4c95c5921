// Requests to the server, and the banner that shows while they cannot get through.

const banner = document.querySelector("#connection");
const TROUBLES = { 403: "key", 410: "closed" };

function showTrouble(trouble) {
  for (const message of banner.children) message.hidden = message.dataset.trouble !== trouble;
}

/** The response, or null if the game could not be reached. With a body, it is a POST. */
export async function request(path, body, seconds = 120) {
  const options = { signal: AbortSignal.timeout(seconds * 1000) };
  if (body) {
    const wellFormed = (_, value) => value?.toWellFormed?.() ?? value;
    options.method = "POST";
    options.body = body instanceof Blob ? body : JSON.stringify(body, wellFormed);
  }
  try {
    const response = await fetch(path, options);
    const content = await response.blob();
    showTrouble(TROUBLES[response.status]);
    return response.status in TROUBLES ? null : new Response(content, response);
  } catch {
    showTrouble("lost");
    return null;
  }
}

export async function dataOf(response) {
  if (response?.status === 413) return { refusal: "That is too long to send; give it in pieces." };
  return response ? response.json() : null;
}

export const ask = async (...details) => dataOf(await request(...details));
