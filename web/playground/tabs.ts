import { byId } from "./page.js";

const TABS = ["parameters", "editor", "code"] as const;
export type Tab = (typeof TABS)[number];

/** Makes the tabs work by pointer and by arrow keys, and returns a function that opens one. */
export function setUpTabs(onOpen: (tab: Tab) => void): (tab: Tab) => void {
  const buttonOf = (tab: Tab): HTMLButtonElement => byId(`${tab}-tab`, HTMLButtonElement);
  const open = (chosen: Tab): void => {
    for (const tab of TABS) {
      Object.assign(buttonOf(tab), { ariaSelected: String(tab === chosen), tabIndex: tab === chosen ? 0 : -1 });
      byId(`${tab}-panel`, HTMLElement).hidden = tab !== chosen;
    }
    onOpen(chosen);
  };
  TABS.forEach((tab, index) => {
    buttonOf(tab).onclick = () => open(tab);
    buttonOf(tab).onkeydown = ({ key }) => {
      const next = TABS.at((index + (key === "ArrowRight" ? 1 : -1)) % TABS.length);
      if (!next || (key !== "ArrowRight" && key !== "ArrowLeft")) return;
      open(next);
      buttonOf(next).focus();
    };
  });
  open("parameters");
  return open;
}
