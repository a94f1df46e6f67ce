// Colours a source file when it is first opened, which costs grading nothing.

const GRAMMARS = {
  py: {
    remark: /#.*/,
    string: /"""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/,
    keywords: `False None True and as assert async await break class continue def del elif else except finally for
      from global if import in is lambda nonlocal not or pass raise return try while with yield`,
  },
  java: {
    remark: /\/\/.*|\/\*[^]*?\*\//,
    string: /"""[^]*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/,
    keywords: `abstract boolean break byte case catch char class continue default do double else enum extends false
      final finally float for if implements import instanceof int interface long new null package private protected
      public record return short static super switch this throw throws true try var void while`,
  },
};
const TOKEN_CLASSES = ["remark", "string", "keyword", "numeral"];
const LONGEST_HIGHLIGHTED = 200000;

function highlight(listing, grammar) {
  const lines = [...listing.children];
  const text = lines.map((line) => line.textContent).join("\n");
  if (!text || text.length > LONGEST_HIGHLIGHTED) return;
  const keywords = grammar.keywords.split(/\s+/).join("|");
  const token = `(${grammar.remark.source})|(${grammar.string.source})|\\b(${keywords})\\b|\\b(\\d[\\w.]*)`;
  lines.forEach((line) => line.replaceChildren());
  let row = 0;
  // Splitting yields plain text, then one slot for each kind of token, and so on.
  text.split(new RegExp(token)).forEach((piece, slot) => {
    piece?.split("\n").forEach((part, index) => {
      if (index) row += 1;
      const className = TOKEN_CLASSES[(slot % (TOKEN_CLASSES.length + 1)) - 1];
      lines[row].append(className ? Object.assign(document.createElement("span"), { className, textContent: part }) : part);
    });
  });
}

for (const listing of document.querySelectorAll(".listing")) {
  const { suffix } = listing.dataset;
  if (!Object.hasOwn(GRAMMARS, suffix)) continue;
  const paint = () => highlight(listing, GRAMMARS[suffix]);
  if (listing.parentElement.open) paint();
  else listing.parentElement.addEventListener("toggle", paint, { once: true });
}
