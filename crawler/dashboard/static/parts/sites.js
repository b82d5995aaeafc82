// What can be done to a whole site, from any page.

import { get, newName, post } from "../api.js";
import { h } from "../dom.js";
import { counted } from "../format.js";
import { ask, command } from "./notices.js";

/** Resolves to something once the site is blocked, and to nothing if the user thought better of it. */
export async function blockSite(typed) {
  const { site, pages, spared } = await get("site", { site: typed });
  const loss = pages ? `This deletes its ${counted(pages, "stored page")} and your labels for it, for good.` : "It has no stored page.";
  const warning = h("p", `${loss} The crawl will not visit it again until you unblock it.`);
  const block = { text: "Delete and block", kind: "danger", run: () => command("block", { site }) };
  return ask(`Block ${site}?`, [warning, spared && h("p", spared)], [block]);
}

/** Resolves to the server's answer with the `label` given, or to nothing. `give` sends it. */
export async function labelSite(site, give = (change) => post("label-site", change)) {
  const { pages } = await get("site", { site });
  let change;
  const choice = (text, label) => ({
    text,
    run: async () => {
      if (change?.label !== label) change = { site, label, name: newName() }; // or else it is tried again
      return { ...(await give(change)), label };
    },
  });
  const advice = [
    h("p", `This covers its ${counted(pages, "stored page")} and all later ones. Your narrower labels still hold.`),
    h("p.muted", "“All blog” takes the site's posts and lists of posts, and passes over pages such as About."),
  ];
  return ask(`Label all of ${site}`, advice, [choice("All blog", "blog"), choice("All non-blog", "non-blog")]);
}
