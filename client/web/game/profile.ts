// The fields and switches that are about the player, and not about one race.
import { type Choices, fitName, qualities, saveChoices } from "./choices.js";
import { byId, inputById, onClick } from "./dom.js";
import { roomOfLink } from "./online-match.js";
import { capitalised } from "./text.js";
import { addPicker } from "./widgets.js";

export function bindProfile(choices: Choices, onQuality: () => void): void {
  const nameFields = [inputById("name"), inputById("join-name")];
  const updateQuality = addPicker<Choices["quality"]>("help-pickers", "pick-quality", "Graphics", {
    values: () => qualities,
    current: () => choices.quality,
    choose: (quality) => {
      change({ quality });
      onQuality();
    },
    text: capitalised,
  });
  function change(changes: Partial<Choices>): void {
    saveChoices(Object.assign(choices, changes));
    show();
  }
  function show(): void {
    for (const field of nameFields) if (field.value !== choices.name) field.value = choices.name;
    byId("mute").ariaPressed = String(choices.isMuted);
    updateQuality();
  }

  for (const field of nameFields) {
    field.addEventListener("input", () => {
      change({ name: fitName(field.value) });
    });
  }
  onClick("mute", () => {
    change({ isMuted: !choices.isMuted });
  });
  show();
}

/** The room in the code field, where a person may have typed a code or pasted a link. */
export function enteredRoom(): string {
  const text = inputById("join-code").value.trim();
  if (URL.canParse(text)) return roomOfLink(text) || text;
  return text === roomOfLink(location.href) ? text : text.replace(/\s/g, "").toUpperCase();
}
