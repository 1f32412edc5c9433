// Wording that several parts share.

export const amount = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** With a full stop. The first letter stays as it is, since it may begin the name of a tile or a file. */
export const sentence = (text) => (/[.!?]$/.test(text) ? text : `${text}.`);
