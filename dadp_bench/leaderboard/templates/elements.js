// Text goes in as text, so that nothing of an entry is ever read as HTML.
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function addressOf(choices) {
  return `#${new URLSearchParams(choices)}`;
}
