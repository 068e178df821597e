// Return what two spellings of one id, such as Strauß and STRAUSS, have in common.
//
// The server uses Unicode's case folding, which JavaScript lacks. Going to lower and then to upper
// case joins the same letters, except that it would also join the Turkish dotless ı to i.
export const folded = (id) =>
  id.normalize("NFKC").replace(/[^ı]/gu, (letter) => letter.toLowerCase().toUpperCase());
