export default function Order() {
  return <main>An order, which only its customer should see.</main>
}
