// Wording that several parts share.

export const amount = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** With a full stop, and a capital unless it begins with a name such as town.tmx. */
export function sentence(text) {
  const capitalised = text.replace(/^[a-z](?=[a-z]*[ ,])/, (letter) => letter.toUpperCase());
  return /[.!?]$/.test(text) ? capitalised : `${capitalised}.`;
}
