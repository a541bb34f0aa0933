import { Exclusions } from "../../common/exclusions.ts";
import type { History } from "../../history/history.ts";
import { storeSnapshots } from "../store/store.ts";
import type { Library } from "./library.ts";
import { LibrarySource } from "./source.ts";

export interface LibrarySettings {
  storeDir?: string;
  dataDir: string;
  history: History;
  excludeFolders?: string[];
}

export class Libraries extends LibrarySource {
  /** Whether --exclude-folder was given. */
  readonly hidesFolders: boolean;

  constructor(settings: LibrarySettings, onBuilt: (library: Library) => void) {
    const exclusions = new Exclusions("folder", settings.excludeFolders);
    super(storeSnapshots(settings.storeDir), exclusions, settings.history, onBuilt);
    this.hidesFolders = exclusions.isOn;
  }

  /** With the writes made since. The call that opened `library` must still be running. */
  withWrites(library: Library): Library {
    return this.over(library.store);
  }
}
