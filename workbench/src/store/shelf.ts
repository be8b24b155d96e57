// The work that this browser keeps, in IndexedDB, since a workbook outgrows localStorage.
import type { Work } from "./work";

const STORE = "work";

function done<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error ?? new Error("storage failed"));
  });
}

let database: IDBDatabase | undefined;

/** Opens the shelf, and reads all that is on it, the newest first. */
export async function readShelf(): Promise<Work[]> {
  if (!database) {
    const request = indexedDB.open("oddsmith", 1);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE, { keyPath: "id" });
    database = await done(request);
  }
  const all = database.transaction(STORE).objectStore(STORE).getAll() as IDBRequest<Work[]>;
  return (await done(all)).sort((a, b) => b.updated - a.updated);
}

/** Commits before it returns to the event loop, so that a write outlives a closing page. */
function write(change: (store: IDBObjectStore) => void): Promise<void> {
  return new Promise((resolve, reject) => {
    if (!database) throw new Error("storage is closed");
    const transaction = database.transaction(STORE, "readwrite");
    transaction.oncomplete = () => resolve();
    transaction.onabort = () => reject(transaction.error ?? new Error("storage failed"));
    change(transaction.objectStore(STORE));
    transaction.commit();
  });
}

export const shelve = (work: Work) => write((store) => store.put(work));
export const unshelve = (id: string) => write((store) => store.delete(id));
