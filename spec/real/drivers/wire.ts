import { randomUUID } from 'node:crypto';

export const newId = (prefix) => `${prefix}_${randomUUID().replaceAll('-', '').slice(0, 24)}`;

/** Answers with server-sent events, each named by its `type`. */
export function sendEvents(response, events) {
  response.writeHead(200, { 'content-type': 'text/event-stream', 'request-id': newId('req') });
  response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
}

export function sendJson(response, value, status = 200) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
}
