export default function Home() {
  return <main>A small site in three languages.</main>
}
