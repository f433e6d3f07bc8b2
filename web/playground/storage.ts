// Records in IndexedDB that every tab shares. A tab reads its own copy, and follows the other tabs' changes.
import { createStore, entries, getMany, promisifyRequest, setMany } from "idb-keyval";

/** The record's kind, and then what tells it from the others of that kind. */
export type Key = [kind: string, ...names: string[]];

interface Write {
  key: Key;
  /** The record is deleted if this is undefined. */
  value: string | number | undefined;
  /** If this is given, the write replaces only one of these values. Any other value is another tab's work. */
  replaces: unknown[] | undefined;
  hasConflict: boolean;
}

export interface StorageListener {
  /** These records have been changed by another tab, or have come into conflict with its changes. */
  onChange(keys: Key[]): void;
  onFailure(cause: unknown): void;
}

const NAME = "halation-playground";
const JOURNAL_PREFIX = `${NAME}-journal-`;

function idOf(key: Key): string {
  return JSON.stringify(key);
}

export class Storage {
  readonly #store = createStore(NAME, "workspace");
  readonly #otherTabs = new BroadcastChannel(NAME);
  readonly #listener: StorageListener;
  readonly #records = new Map<string, [Key, unknown]>();
  /** The writes that IndexedDB does not hold yet. */
  readonly #unsaved = new Map<string, Write>();
  readonly #journal = JOURNAL_PREFIX + String(Math.random());
  #saving: Promise<void> = Promise.resolve();
  #batchesUnderWay = 0;

  constructor(listener: StorageListener) {
    this.#listener = listener;
    this.#otherTabs.onmessage = ({ data }: MessageEvent<Key[]>) => this.#report(this.#refresh(data));
    addEventListener("pagehide", () => this.#writeJournal());
    addEventListener("beforeunload", (event) => {
      if (!this.#writeJournal() || this.#batchesUnderWay > 0) event.preventDefault();
    });
  }

  async load(): Promise<void> {
    for (const [key, value] of await entries<Key, unknown>(this.#store)) this.#remember(key, value);
    for (const journal of Object.keys(localStorage).filter((name) => name.startsWith(JOURNAL_PREFIX))) {
      for (const write of JSON.parse(localStorage.getItem(journal) ?? "[]") as Write[]) {
        this.#unsaved.set(idOf(write.key), { ...write, hasConflict: false });
        this.#remember(write.key, write.value);
      }
      await this.#save();
      localStorage.removeItem(journal);
      // Another tab's journal may hold the same record. What has met a conflict is then left for the user first.
      if (this.#unsaved.size > 0) break;
    }
  }

  get(key: Key): unknown {
    return this.#records.get(idOf(key))?.[1];
  }

  /** Lists the records of one kind. */
  all(kind: string): [Key, unknown][] {
    return [...this.#records.values()].filter(([key]) => key[0] === kind);
  }

  /** Sets a small record, or with `undefined` deletes it. The write outlasts the page even if that closes at once. */
  set(key: Key, value: Write["value"]): void {
    this.#write(key, value, undefined);
  }

  /** As `set`, but a value that this tab has not seen stays in the database, and the key then has a conflict. */
  setUnlessChanged(key: Key, value: Write["value"]): void {
    this.#write(key, value, [this.get(key)]);
  }

  /** Sets records of any size, all or none. The browser asks before it leaves a page that is still storing them. */
  async setBatch(records: [Key, unknown][]): Promise<void> {
    for (const [key, value] of records) this.#remember(key, value);
    ++this.#batchesUnderWay;
    await setMany(records, this.#store).then(
      () => this.#otherTabs.postMessage(records.map(([key]) => key)),
      (cause: unknown) => this.#listener.onFailure(cause),
    );
    --this.#batchesUnderWay;
  }

  hasConflict(key: Key): boolean {
    return this.#unsaved.get(idOf(key))?.hasConflict ?? false;
  }

  /** Ends a conflict in favour of this tab's value. */
  overwrite(key: Key): void {
    const write = this.#unsaved.get(idOf(key));
    this.#unsaved.delete(idOf(key));
    if (write) this.set(key, write.value);
  }

  /** Ends a conflict in favour of the other tab's value. */
  discard(key: Key): Promise<void> {
    this.#unsaved.delete(idOf(key));
    return this.#refresh([key]);
  }

  async clear(): Promise<void> {
    const keys = [...this.#records.values()].map(([key]) => key);
    this.#records.clear();
    this.#unsaved.clear();
    await this.#store("readwrite", (store) => {
      store.clear();
      return promisifyRequest(store.transaction);
    });
    this.#otherTabs.postMessage(keys);
  }

  #remember(key: Key, value: unknown): void {
    if (value === undefined) this.#records.delete(idOf(key));
    else this.#records.set(idOf(key), [key, value]);
  }

  #write(key: Key, value: Write["value"], replaces: Write["replaces"]): void {
    const write = this.#unsaved.get(idOf(key)) ?? { key, value, replaces, hasConflict: false };
    this.#unsaved.set(idOf(key), Object.assign(write, { value }));
    this.#remember(key, value);
    this.#report(this.#save());
  }

  /** One transaction runs at a time, and the writes that come meanwhile share the next. */
  #save(): Promise<void> {
    const commit = (): Promise<void> => this.#commit();
    return (this.#saving = this.#saving.then(commit, commit));
  }

  async #commit(): Promise<void> {
    const sent = [...this.#unsaved.values()]
      .filter((write) => !write.hasConflict)
      .map((write) => [write, write.value] as const);
    if (sent.length === 0) return;
    await this.#store("readwrite", (store) => {
      for (const [write, value] of sent) {
        // If the page closes now, the journal cannot tell whether this transaction went through.
        write.replaces?.push(value);
        const stored = store.get(write.key);
        stored.onsuccess = () => {
          write.hasConflict = stored.result !== undefined && write.replaces?.includes(stored.result) === false;
          if (write.hasConflict) return;
          if (value === undefined) store.delete(write.key);
          else store.put(value, write.key);
        };
      }
      return promisifyRequest(store.transaction);
    });
    for (const [write, value] of sent.filter(([write]) => !write.hasConflict)) {
      if (write.replaces) write.replaces = [value];
      if (write.value === value && this.#unsaved.get(idOf(write.key)) === write) this.#unsaved.delete(idOf(write.key));
    }
    // The user may have chosen to stay, after the journal was written.
    localStorage.removeItem(this.#journal);
    this.#otherTabs.postMessage(sent.filter(([write]) => !write.hasConflict).map(([write]) => write.key));
    const conflicts = sent.filter(([write]) => write.hasConflict).map(([write]) => write.key);
    if (conflicts.length > 0) this.#listener.onChange(conflicts);
  }

  async #refresh(keys: Key[]): Promise<void> {
    const values = await getMany<unknown>(keys, this.#store);
    const changed = keys.filter((key, index) => {
      if (this.#unsaved.has(idOf(key))) return false;
      this.#remember(key, values[index]);
      return true;
    });
    if (changed.length > 0) this.#listener.onChange(changed);
  }

  /** A closing page's transactions are aborted, but localStorage is written at once. Returns whether that worked. */
  #writeJournal(): boolean {
    try {
      if (this.#unsaved.size > 0) localStorage.setItem(this.#journal, JSON.stringify([...this.#unsaved.values()]));
      return true;
    } catch {
      return false;
    }
  }

  #report(work: Promise<void>): void {
    work.catch((cause: unknown) => this.#listener.onFailure(cause));
  }
}
