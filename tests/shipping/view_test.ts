// The page of reminders_show, in Chromium, under the reference host's AppBridge and against the real server.
// SCREENSHOTS=folder saves pictures of it.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { join } from "node:path";
import { createMac } from "../simulated_mac/mac.ts";
import { installReminders } from "../simulated_mac/reminders/setup.ts";
import { connect, WITH_VIEWS } from "../support/client.ts";
import { canTestWith, outputOf } from "../support/programs.ts";
import { tempDir } from "../support/temp.ts";

const PACKAGES = ["@modelcontextprotocol/ext-apps@2.2.0", "playwright-core@1.66.1"];
// What the specification gives a view that declares no policy.
const POLICY = "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; " +
  "img-src 'self' data:; media-src 'self' data:; connect-src 'none'";
const HOST = `
  import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";
  globalThis.show = async ({ html, args, result, hostContext }) => {
    const frame = document.body.appendChild(document.createElement("iframe"));
    frame.sandbox = "allow-scripts";
    frame.style = "border: 0; width: 100%; display: block";
    document.body.style.margin = 0;
    const bridge = new AppBridge(null, { name: "host", version: "1" }, { serverTools: {}, updateModelContext: { text: {} } }, { hostContext });
    bridge.oncalltool = (params) => callTool(params);
    bridge.onsizechange = ({ height }) => frame.style.height = height + "px";
    bridge.onupdatemodelcontext = async ({ content }) => (globalThis.told = content[0].text, {});
    bridge.oninitialized = () => bridge.sendToolInput({ arguments: args }).then(() => bridge.sendToolResult(result));
    await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
    frame.srcdoc = html;
    globalThis.bridge = bridge;
  };`;
const MARKUP = '<img src=x onerror="document.body.remove()"></script> & <b>bold</b>';

async function startBrowser(folder) {
  await outputOf(["npm", "install", "--silent", "--ignore-scripts", "--prefix", folder, ...PACKAGES]);
  Deno.writeTextFileSync(join(folder, "host.js"), HOST);
  const host = await outputOf([
    Deno.execPath(),
    "bundle",
    "-q",
    "--platform=browser",
    "--format=iife",
    "host.js",
  ], { cwd: folder });
  const { chromium } = createRequire(join(folder, "host.js"))("playwright-core");
  const executablePath = (await outputOf(["sh", "-c", "command -v chromium"])).trim();
  // Chromium makes a socket there, and stops if its path is long.
  const env = { ...Deno.env.toObject(), TMPDIR: "/tmp" };
  return { host, browser: await chromium.launch({ executablePath, env }) };
}

Deno.test("the view of reminders", { ignore: !canTestWith("chromium") }, async (t) => {
  using folder = tempDir();
  const { host, browser } = await startBrowser(folder.path);
  await using _closing = { [Symbol.asyncDispose]: () => browser.close() };

  async function open(
    { options = [], library, args = { completed: false }, theme = "light", width = 640, prepare } = {},
  ) {
    const mac = createMac({ library: { notes: [] } });
    const world = installReminders(mac.home, { library });
    const server = await connect([...mac.args, ...world.args, ...options], { capabilities: WITH_VIEWS });
    await prepare?.(server);
    const { tools } = await server.client.listTools();
    const uri = tools.find(({ name }) => name === "reminders_show")._meta.ui.resourceUri;
    const [{ text, mimeType }] = (await server.client.readResource({ uri })).contents;
    assert.equal(mimeType, "text/html;profile=mcp-app");
    const page = await browser.newPage({ viewport: { width, height: 640 } });
    const complaints = [];
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
    page.on("request", (request) => complaints.push(request.url()));
    await page.exposeFunction("callTool", (params) => server.client.callTool(params));
    await page.addScriptTag({ content: host });
    await page.evaluate((given) => globalThis.show(given), {
      html: text.replace("<head>", `<head><meta http-equiv="Content-Security-Policy" content="${POLICY}">`),
      args,
      result: await server.client.callTool({ name: "reminders_show", arguments: args }),
      hostContext: { theme, locale: "en-GB" },
    });
    const view = page.frameLocator("iframe");
    await view.getByText("Loading").waitFor({ state: "detached" });
    await view.locator("main > *").first().waitFor();
    return {
      page,
      view,
      server,
      box: (name) => view.getByRole("checkbox", { name }),
      isDone: (title) => world.state().reminders.find((one) => one.title === title).completed === true,
      async picture(name) {
        const into = Deno.env.get("SCREENSHOTS");
        if (!into) return;
        await page.waitForTimeout(500);
        await page.screenshot({ path: join(into, `${name}.png`) });
      },
      async [Symbol.asyncDispose]() {
        await page.close();
        await server.close();
        mac[Symbol.dispose]();
        assert.deepEqual(complaints, []);
      },
    };
  }

  await t.step("shows lists, sections and subtasks, and ticks and takes back by keyboard", async () => {
    await using shown = await open();
    const { view, page, box, isDone } = shown;
    await view.getByRole("heading", { name: "Fruit and vegetables" }).waitFor();
    await view.locator("li", { hasText: "Pack for Porto" }).locator("ul").getByText("Walking shoes")
      .waitFor();
    await box("Lemons").focus();
    await page.keyboard.press("Space");
    const undo = view.getByRole("button", { name: "Undo: Lemons" });
    await undo.waitFor();
    assert.ok(isDone("Lemons"));
    await page.waitForFunction(() => globalThis.told?.includes('completed "Lemons"'));
    await shown.picture("light-wide");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await undo.waitFor({ state: "hidden" });
    assert.deepEqual([isDone("Lemons"), await box("Lemons").isChecked()], [false, false]);
    await page.waitForFunction(() => globalThis.told.includes("changed nothing"));
  });

  await t.step(
    "keeps markup as text, shows a failed tick, and gives a repeating reminder's next date",
    async () => {
      const items = [{
        name: MARKUP,
        body: MARKUP,
        flagged: true,
        priority: 1,
        due_date: "yesterday",
        tags: ["home"],
      }, { name: "Gone" }];
      await using shown = await open({
        library: { lists: ["Home"], reminders: [] },
        theme: "dark",
        width: 320,
        async prepare({ call }) {
          await call("reminders_create_batch", { list: "Home", items });
          await call("reminders_create", { name: "Pill", due_date: "today", recurrence: "daily" });
        },
      });
      const { view, box, server } = shown;
      assert.equal(await view.locator("label").first().textContent(), `!!!${MARKUP}`);
      assert.equal(await view.locator("main img, main b").count(), 0);
      await server.call("reminders_delete", { identifier: "Gone" });
      await box("Gone").click();
      await view.getByText("That failed.").waitFor();
      assert.equal(await box("Gone").isChecked(), false);
      await box("Pill").click();
      await view.getByText("Done. Next: Tomorrow").waitFor();
      await box("Pill").click({ force: true });
      assert.deepEqual([await box("Pill").isChecked(), await view.getByRole("button").count()], [true, 0]);
      await shown.picture("dark-narrow");
    },
  );

  await t.step("follows the host's theme, and says when nothing matches or the call failed", async () => {
    await using shown = await open({ args: { search: "no such thing" } });
    await shown.view.getByText("No reminders match.").waitFor();
    await shown.picture("empty");
    const styles = { variables: { "--color-background-primary": "rgb(1, 2, 3)" } };
    await shown.page.evaluate(
      (styles) => globalThis.bridge.setHostContext({ theme: "dark", styles }),
      styles,
    );
    await shown.page.frames()[1].waitForFunction(() =>
      getComputedStyle(document.body).backgroundColor === "rgb(1, 2, 3)"
    );
    await using failed = await open({ args: { list: "No such list" } });
    await failed.view.locator(".failed", { hasText: "No such list" }).waitFor();
  });

  await t.step("has no boxes under --read-only", async () => {
    await using shown = await open({ options: ["--read-only"], theme: "dark" });
    await shown.view.getByText("Lemons").waitFor();
    assert.equal(await shown.view.locator("input, button").count(), 0);
    await shown.picture("dark-wide-read-only");
  });

  await t.step("holds 200 reminders, and skips none of the rest after a tick", async () => {
    const reminders = Array.from(
      { length: 230 },
      (_, n) => ({ title: `Task ${1000 + n}`, list: ["Home", "Work"][n % 2] }),
    );
    await using shown = await open({ library: { lists: ["Home", "Work"], reminders }, width: 360 });
    const { view } = shown;
    assert.equal(await view.getByRole("checkbox").count(), 200);
    await shown.picture("light-narrow-200");
    await view.getByRole("checkbox").first().click();
    await view.getByRole("button", { name: "Undo" }).waitFor();
    const more = view.getByRole("button", { name: "Show more (30 left)" });
    await more.click();
    await more.waitFor({ state: "detached" });
    assert.equal(await view.getByRole("checkbox").count(), 229);
  });
});
