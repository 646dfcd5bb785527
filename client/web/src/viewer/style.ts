export const style = new CSSStyleSheet();
style.replaceSync(`
:host {
  display: block; width: 100%; container-type: inline-size; overflow: hidden; border-radius: 10px;
  background: #121725; color: #f2f5fa; color-scheme: dark; direction: ltr; text-align: left;
  font: 14px/1.25 system-ui, sans-serif; font-variant-numeric: tabular-nums;
}
:host([hidden]), .gap:empty, .message:empty, .figures :empty { display: none; }
* { box-sizing: border-box; }
:focus-visible { outline: 2px solid #ffc61a; outline-offset: -2px; }
button, select { font: inherit; color: inherit; border: 0; cursor: pointer; touch-action: manipulation; }
:disabled { opacity: 0.35; cursor: default; }

.frame { display: flex; flex-direction: column; height: 100%; }
.frame:focus-visible .controls { box-shadow: inset 0 0 0 2px #ffc61a; }
.stage {
  position: relative; flex: auto; width: 100%; min-height: 0; aspect-ratio: 16 / 9;
  background: radial-gradient(#24304f, #161c2e);
}
.dropping .stage::after { content: ""; position: absolute; inset: 8px; border: 3px dashed #ffc61a; border-radius: 10px; }
.view, .overlay { position: absolute; inset: 0; width: 100%; height: 100%; }
.map { position: absolute; left: 6px; bottom: 6px; width: 17cqw; height: 13cqw; }
.message {
  position: absolute; z-index: 1; left: 50%; top: 50%; translate: -50% -50%; width: max-content; max-width: 86%;
  max-height: 90%; overflow: auto; margin: 0; padding: 14px 18px; border-radius: 10px; background: #10141fe0;
  font-size: 15px; text-align: center; white-space: pre-line; overflow-wrap: anywhere;
}
.message.failed { box-shadow: 0 0 0 2px #f0564c; }
.overlay ~ .message { top: auto; bottom: 70px; translate: -50% 0; }

.card, .verdict, .standings button { background: #10141fb8; border-radius: 7px; padding: 5px 10px; }
.standings {
  position: absolute; left: 10px; top: 10px; display: flex; flex-direction: column; gap: 2px; width: 200px;
  max-height: calc(100% - 13cqw - 18px); overflow-y: auto; scrollbar-width: thin;
}
.standings button { display: flex; flex: none; align-items: center; gap: 7px; padding: 3px 8px; font-size: 13px; }
.standings button:hover { background: #10141f; }
.standings [aria-pressed="true"] { background: #10141f; color: #ffd23c; font-weight: 600; }
.standings b { width: 2ch; flex: none; text-align: right; }
.standings i { width: 10px; height: 10px; flex: none; border-radius: 50%; }
.standings bdi { flex: 1; overflow: hidden; text-align: left; text-overflow: ellipsis; white-space: nowrap; }

.corner {
  position: absolute; right: 10px; top: 10px; display: flex; flex-direction: column; align-items: end; gap: 4px;
  max-width: min(340px, 55%);
}
.verdict summary { cursor: pointer; font-weight: 600; list-style: none; }
.verdict p { margin: 6px 0 2px; font-size: 12px; overflow-wrap: anywhere; }
.good { background: #14753ce8; }
.doubtful { background: #8f5c00e8; }
.bad { background: #b8231be8; }
.good summary::before { content: "✓ "; }
:is(.doubtful, .bad) summary::before { content: "! "; }
.figures { display: flex; gap: 10px; font-weight: 600; white-space: nowrap; }
.figures :last-child { min-width: 8ch; text-align: right; }
.gap { color: #6df09a; font-size: 1.5em; font-weight: 700; }
.gap::before { content: "ghost "; color: #bfe9ff; font-size: 12px; font-weight: 400; }
.gap.behind { color: #ff8f86; }

.inputs { position: absolute; right: 10px; bottom: 10px; display: flex; align-items: center; gap: 4px; padding: 5px 7px; }
.inputs b { padding: 4px 6px; border-radius: 5px; background: #ffffff1c; color: #c3cbdb; font-size: 11px; }
.inputs .on { background: #ffc61a; color: #121725; }
.stick { display: grid; place-items: center; width: 38px; height: 38px; border: 1px solid #fff6; border-radius: 9px; }
.stick i { width: 12px; height: 12px; border-radius: 50%; background: #ffc61a; }

.controls { display: flex; flex-wrap: wrap; align-items: center; gap: 2px 4px; padding: 4px 8px 8px; }
.controls input { width: 100%; height: 26px; margin: 0; accent-color: #ffc61a; cursor: pointer; }
.controls :is(button, select) { height: 40px; padding: 0 10px; border-radius: 8px; background: #262e45; }
.controls button:enabled:hover { filter: brightness(1.25); }
.clock { display: flex; flex: 1; flex-direction: column; padding-left: 6px; font-weight: 600; white-space: nowrap; }
.tick { color: #a5afc4; font-weight: 400; }
.controls .icon { display: grid; place-items: center; width: 40px; padding: 0; }
.controls .play { background: #ffc61a; color: #121725; }
.play:focus-visible { outline-color: #fff; }
.icon::before { content: ""; width: 14px; height: 14px; background: currentColor; }
.play::before { clip-path: path("M2 0l12 7L2 14z"); }
.pause::before { clip-path: path("M1 0h4v14H1zM9 0h4v14H9z"); }
:is(.back, .forward)::before { clip-path: path("M0 1l9 6-9 6zM10 1h3v12h-3z"); }
.back::before { scale: -1 1; }

@container (width < 560px) {
  .frame { font-size: 12px; }
  .stage { aspect-ratio: 1; }
  .map { width: 26cqw; height: 20cqw; }
  .standings { left: 6px; top: 6px; width: 33%; max-height: 54%; }
  .standings button { gap: 4px; padding: 4px; font-size: 11px; }
  .standings small { display: none; }
  .corner { right: 6px; top: 6px; }
  .inputs { right: 6px; bottom: 6px; gap: 2px; padding: 3px 4px; }
  .inputs b { padding: 3px 4px; font-size: 9px; }
  .controls { column-gap: 3px; padding-inline: 6px; }
  .controls :is(button, select) { padding: 0 6px; }
  .controls .icon { width: 32px; }
  .controls select { appearance: none; }
  .clock { min-width: 0; overflow: hidden; padding-left: 2px; }
}
`);
