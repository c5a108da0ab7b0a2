export default function Home() {
  return <main>A manual, exported as plain files.</main>
}
